"""Ordered lists of films, shows and anything else, to curate, publish and watch."""
