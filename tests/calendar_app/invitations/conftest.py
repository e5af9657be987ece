from tests.support.meetings import ann, bob, cat  # noqa: F401
