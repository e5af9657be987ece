"""Runs a job under a lease, for the worker and for a caller that waits for it."""
