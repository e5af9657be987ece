"""Habits and their check-ins from other apps."""
