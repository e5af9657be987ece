"""Tells whether a file whose records have no ids of their own was imported before."""
