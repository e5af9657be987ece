"""Stores and reads the mail of a list, in partitions of its own and outside every log."""
