from nexus_site.core.cache import ViewerCache


def test_a_value_takes_the_place_of_the_one_that_it_outdates(viewer):
    cache = ViewerCache(capacity=100)
    for key in ((1, "week"), (1, "month"), (2, "week")):
        cache.keep(viewer, key, [key])

    assert cache.find(viewer, (1, "week")) is None
    assert cache.find(viewer, (2, "month")) is None
    assert cache.find(viewer, (2, "week")) == [(2, "week")]
    assert cache.find(viewer, (1, "month")) == [(1, "month")]
