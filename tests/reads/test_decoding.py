from unittest.mock import Mock

import pytest

from nexus_site.reads.decoding import RememberingDecoder
from tasks_app.tasks.repository import tasks

ITEM = {"PK": "USER#a", "SK": "TASK#1", "id": "1", "version": 1, "title": "Paint"}


def test_an_equal_item_gives_the_entity_that_it_gave_before():
    decoder = RememberingDecoder(tasks.decode, capacity=1000)

    assert decoder(dict(ITEM)) is decoder(dict(ITEM))


@pytest.mark.parametrize("owner", ["USER#a", "USER#b"])
def test_other_content_under_the_same_id_and_version_is_decoded_afresh(owner):
    decoder = RememberingDecoder(tasks.decode, capacity=1000)
    decoder(ITEM)

    assert decoder(ITEM | {"PK": owner, "title": "Sand"}).title == "Sand"


def test_what_exceeds_the_capacity_is_forgotten():
    decode = Mock(wraps=tasks.decode)
    decoder = RememberingDecoder(decode, capacity=100)
    other, huge = ITEM | {"SK": "TASK#2"}, ITEM | {"description": "long " * 100}

    for item in (ITEM, other, ITEM, huge, huge):
        decoder(item)

    assert decode.call_count == 5
