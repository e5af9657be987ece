"""The search within one list."""

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from mail_app.mailing_list import mailing_lists
from mail_app.search.finding import search_mail
from mail_app.views.frame import frame
from nexus_site.features.search.views import PAGE_SIZE, page_number, printed_hit
from nexus_site.reads.search import MAX_QUERY_LENGTH, SearchQuery
from nexus_site.web.pages import render_page
from nexus_site.web.request import UserRequest


@require_safe
def search_list(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    viewer, text, page = request.viewer, request.GET.get("q", ""), page_number(request)
    mailing_list = mailing_lists.get(viewer, mailing_list_id)
    query = SearchQuery.parse(text, viewer.today)
    results = search_mail(viewer, [mailing_list], query, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    context = {
        "text": text,
        "query": query,
        "results": results,
        "hits": [printed_hit(hit) | {"place": "", "mark": ""} for hit in results.hits],
        "max_length": MAX_QUERY_LENGTH,
        "page": page,
    }
    return render_page(request, "mail/search.html", frame(request, mailing_list, "") | context)
