from importlib.util import find_spec, module_from_spec

import pytest

from nexus_site.core import kinds
from nexus_site.features.phrases import wordings
from tests.kinds.recipes import recipe_kind
from tests.kinds.workouts import workout_kind, workout_wording


@pytest.fixture
def with_recipes(monkeypatch, settings):
    """Registers the kind for one test, and reads the routes again as a start-up would."""
    monkeypatch.setattr(kinds, "_by_type", dict(kinds._by_type))
    monkeypatch.setattr(kinds, "_by_stored_type", dict(kinds._by_stored_type))
    kinds.register(recipe_kind)
    read_routes(settings)


@pytest.fixture
def with_workouts(with_recipes, monkeypatch, settings):
    monkeypatch.setattr(wordings, "_wordings", dict(wordings._wordings))
    kinds.register(workout_kind)
    wordings.add_wording(workout_wording)
    read_routes(settings)


def read_routes(settings):
    spec = find_spec("nexus_site.urls")
    urls = module_from_spec(spec)
    spec.loader.exec_module(urls)
    settings.ROOT_URLCONF = urls
