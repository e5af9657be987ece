"""Logs, metrics and traces. None of them holds a path, a query or anything that a user wrote."""
