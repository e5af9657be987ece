"""Finds and repairs what disagrees with the entities that it is derived from."""
