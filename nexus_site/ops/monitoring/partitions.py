"""Partition keys are countless and some are secret, so metrics know them by kind and slot."""

import re
import zlib
from functools import lru_cache

from nexus_site.store import Index

SLOTS = 32
_KIND = re.compile(r"[A-Z_]{1,24}(?=#|\Z)")


@lru_cache(maxsize=1024)
def label_of(partition: str, index: Index | None = None) -> str:
    """Such as `USER/17`, or `GSI1/4` for an index."""
    if index:
        kind = index.partition_attribute.removesuffix("PK")
    else:
        kind = match[0] if (match := _KIND.match(partition)) else "OTHER"
    return f"{kind}/{zlib.crc32(partition.encode(errors='replace')) % SLOTS}"
