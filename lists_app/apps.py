from django.apps import AppConfig


class ListsConfig(AppConfig):
    name = "lists_app"
