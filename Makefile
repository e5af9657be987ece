PYTHON ?= python3
BIND ?= 127.0.0.1:8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The tests start many processes, each of which would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup test fuzz lint screenshots codemirror cost bench bench-reminders bench-caldav bench-vault compare-caldav

run: setup
	@$(BIN)/python manage.py serve --bind $(BIND)

setup: .venv/.runtime

test: .venv/.tools .venv/solver/.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

fuzz: .venv/.tools
	FUZZ_FACTOR=$(or $(FUZZ_FACTOR),10) $(BIN)/pytest --numprocesses auto -o faulthandler_timeout=0 \
		$(addprefix tests/faults/test_,api_schema.py fields.py importers.py parsers.py)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --lint
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: .venv/.tools
	$(BIN)/python -m tests.screenshots docs/images

codemirror:
	cd vendoring/codemirror && npm ci && node build.mjs

cost: .venv/.tools
	@$(BIN)/python -m tests.cost $(SET)

bench: .venv/.tools .venv/rivals/.installed .venv/solver/.installed
	@$(BIN)/python -m tests.benchmarks $(if $(ONLY),--only $(ONLY)) $(if $(SCALE),--scale $(SCALE)) $(if $(DATA),--data "$(DATA)")

bench-reminders: .venv/.tools
	$(BIN)/python -m tests.benchmarks.reminders

bench-caldav: .venv/.tools .venv/rivals/.installed
	$(BIN)/python -m tests.benchmarks.caldav $(ICS)

bench-vault: .venv/.tools
	$(BIN)/python -m tests.benchmarks.vault

compare-caldav: .venv/.tools .venv/rivals/.installed
	$(BIN)/python -m tests.benchmarks.caldav_features

.venv/%/.installed: tests/benchmarks/requirements-%.txt | .venv/.runtime
	@test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
	@$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

.venv/.runtime: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Nexus needs Python 3.11 or later: make PYTHON=python3.11")'
	@echo "Installing into .venv ..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) -r requirements.txt
	@touch $@

.venv/.tools: .venv/.runtime requirements-dev.txt
	@$(INSTALL) --no-deps -r requirements-dev.txt
	@touch $@
