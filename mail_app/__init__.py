"""Mailing lists: discussions, patch series and their review."""
