"""Habits: check-ins, streaks, and challenges with stakes in points."""
