"""Points at a user's imports, which would otherwise be lost among the jobs of their feeds."""

from itertools import islice

from nexus_site.core.jobs import KEPT_FOR, Job, jobs
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.store import Put, Query

_PREFIX = "IMPORT#"
_LISTED = 10


def list_as_recent(work: Work, job: Job) -> None:
    item = {"entityType": "IMPORT", "ttl": int((work.now + KEPT_FOR).timestamp())}
    work.write(Put(work.key(_PREFIX + job.id).attributes() | item))


def recent_imports(viewer: Viewer) -> list[Job]:
    """Newest first."""
    query = Query.prefix(viewer.partition.key, _PREFIX, descending=True, limit=_LISTED)
    ids = [item["SK"].removeprefix(_PREFIX) for item in islice(viewer.read(query), _LISTED)]
    found = jobs.find_many(viewer, ids)
    return [found[id_] for id_ in ids if id_ in found]
