"""Counts work, which unlike time is the same on every machine."""

from cProfile import Profile
from pstats import Stats


def calls_made_by(action):
    profile = Profile()
    profile.runcall(action)
    return Stats(profile).total_calls
