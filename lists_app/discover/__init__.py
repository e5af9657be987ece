"""Discover: the lists that are shown to the site, and their likes."""
