"""The page of the weekly review."""

from datetime import date

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from nexus_site.lib.moments import DAY
from nexus_site.web.pages import render_page
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest
from nexus_site.web.review_sections import review_parts, week_in_words, week_to_review


@require_safe
def show_review(request: UserRequest, day: date | None = None) -> HttpResponse:
    """Review the week that holds a day. Early in a week, no day means the week before."""
    viewer = request.viewer
    week = week_to_review(viewer, day)
    shared = {"viewer": viewer, "week": week}
    following = week.first + DAY * week.days
    context = {
        "dates": week_in_words(week),
        "week": week,
        "previous": week.first - DAY * week.days,
        "following": following if following <= viewer.today else None,
        "sections": [
            render_html(section.template, {**shared, **context}, request)
            for section, context in review_parts(viewer, week)
        ],
    }
    return render_page(request, "review/page.html", context)
