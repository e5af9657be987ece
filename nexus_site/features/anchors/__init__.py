"""Dates that keep their distance from an event, such as a task's that is due two days before."""
