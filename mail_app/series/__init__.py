"""Keeps the series of a list up to date as its mail arrives, and reads them."""
