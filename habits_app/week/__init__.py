"""Habits in the rest of Nexus: Today, the week, the planner, reminders and the review."""
