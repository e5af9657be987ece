"""Copies of the table and its files. docs/backup.md describes the file."""
