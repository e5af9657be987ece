"""Wekan's JSON of one board."""
