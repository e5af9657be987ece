"""Searches the subjects and the text of mail."""
