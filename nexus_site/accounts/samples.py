"""The sample week that a new user can start from."""

from nexus_site.core.kinds import all_kinds
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer


def add_sample_week(viewer: Viewer) -> None:
    with viewer.one_undo():
        for kind in all_kinds():
            if kind.sample:
                use_case(kind.sample)(viewer)
