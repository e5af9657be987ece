"""Spaces: lasting areas of life, to which items of any kind can belong."""
