import errno

import pytest
from prometheus_client.mmap_dict import MmapedDict

from nexus_site.ops.monitoring import metrics


def test_every_byte_that_is_mapped_has_room_on_the_disk(tmp_path):
    path = tmp_path / "counter_1.db"
    counts = metrics.values.MmapedDict(str(path))
    for number in range(5000):
        counts.write_value(f"series {number} é", number, 0)
        assert path.stat().st_blocks * 512 >= path.stat().st_size

    read = MmapedDict.read_all_values_from_file(str(path))
    assert [value for _, value, *_ in read] == list(range(5000))


def test_a_full_disk_costs_only_new_series(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    counts = metrics.ReservedFile(str(tmp_path / "counter_1.db"))
    counts.write_value("known", 1, 0)
    with monkeypatch.context() as patch:
        patch.setattr(metrics, "_reserve", refuse)
        with pytest.raises(OSError, match="No space"):
            counts.write_value("x" * 2**16, 1, 0)
        counts.write_value("known", 2, 0)
    counts.write_value("x" * 2**16, 3, 0)

    assert [value for _, value, _ in counts.read_all_values()] == [2, 3]
