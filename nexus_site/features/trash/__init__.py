"""Deleted items wait here for 30 days. Their content is in their earlier versions."""
