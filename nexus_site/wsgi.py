"""The entry point for gunicorn: `gunicorn nexus_site.wsgi`."""

import gc
import os

from django.conf import settings
from django.core.cache import close_caches
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, reset_queries
from django.template.loader import get_template
from django.urls import resolve, reverse

from nexus_site.reads.catalogue.erasures import Sweeper

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nexus_site.settings")

application = get_wsgi_application()

# Nexus has neither an SQL database nor a Django cache to tidy around each request.
for tidy in (close_old_connections, reset_queries, close_caches):
    request_started.disconnect(tidy)
    request_finished.disconnect(tidy)

request_finished.connect(Sweeper().sweep_if_due, weak=False)

# Imports every view and compiles the grids now, so that the first request does not wait for it.
resolve(reverse("login"))
for template in settings.PRECOMPILED_TEMPLATES:
    get_template(f"{template}.html")

# What exists now lasts for good. Frozen, it is never walked by a collection, which would pause a
# request for tens of milliseconds and copy memory that the forked workers share.
gc.collect()
gc.freeze()
# A page makes thousands of objects that go when it is sent, and needs no collection on the way.
gc.set_threshold(5_000)
