"""Streaks and strength: the rules, and the summaries that keep a long past out of every read."""
