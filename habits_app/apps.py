from django.apps import AppConfig


class HabitsConfig(AppConfig):
    name = "habits_app"

    def ready(self) -> None:
        from habits_app import exporter  # noqa: F401 (registers exporters)
        from habits_app.checking import SUMMARIES
        from habits_app.kind import SHOWING, check_in_kind, habit_kind
        from habits_app.menus import add_menus
        from habits_app.social.registering import add_company
        from habits_app.stakes.kinds import add_stakes
        from habits_app.streaks.keeping import KeepSummaries
        from habits_app.week.registration import register_week
        from nexus_site.core import kinds
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.features.community.showable import add_showing
        from nexus_site.features.data_checks import add_data_check
        from nexus_site.web.optional_apps import OptionalApp, add_optional_app

        kinds.register(habit_kind, check_in_kind)
        add_commit_hook(KeepSummaries())
        add_showing(SHOWING)
        add_data_check(SUMMARIES)
        add_menus()
        add_stakes()
        add_company()
        register_week()
        add_optional_app(
            OptionalApp(
                "habits",
                "Habits",
                "flame",
                "Check in, keep a streak, and keep each other to it.",
                "habits:list",
                order=42,
                stylesheet="css/habits.css",
            )
        )
