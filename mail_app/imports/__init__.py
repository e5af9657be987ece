"""Imports mailboxes into mailing lists."""
