from nexus_site.settings import *  # noqa: F403

INSTALLED_APPS += ["tests.kinds.apps.RecipesConfig"]  # noqa: F405
