from importlib.util import find_spec, module_from_spec

import pytest

from nexus_site.core import kinds
from tests.kinds.recipes import recipe_kind


@pytest.fixture
def with_recipes(monkeypatch, settings):
    """Registers the kind for one test, and reads the routes again as a start-up would."""
    monkeypatch.setattr(kinds, "_by_type", dict(kinds._by_type))
    monkeypatch.setattr(kinds, "_by_stored_type", dict(kinds._by_stored_type))
    kinds.register(recipe_kind)
    spec = find_spec(settings.ROOT_URLCONF)
    urls = module_from_spec(spec)
    spec.loader.exec_module(urls)
    settings.ROOT_URLCONF = urls
