from django.apps import AppConfig


class RecipesConfig(AppConfig):
    name = "tests.kinds"

    def ready(self):
        from nexus_site.core import kinds
        from tests.kinds.recipes import recipe_kind

        kinds.register(recipe_kind)
