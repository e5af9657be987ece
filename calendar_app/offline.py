"""This week and the next can be read offline."""

from collections.abc import Iterator, Sequence

from django.urls import reverse

from calendar_app.views.week import week_url
from nexus_site.core.viewer import Viewer
from nexus_site.web.offline import Copy, kept_weeks


def copies(viewer: Viewer, opened: Sequence[str]) -> Iterator[Copy]:
    for day, week in kept_weeks(viewer):
        yield Copy(
            week_url(day),
            label=f"Week of {week[0].day} {week[0]:%B}",
            aliases=[week_url(each) for each in week],
            on_days={reverse("calendar:home"): week},
        )
