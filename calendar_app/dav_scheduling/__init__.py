"""Meetings over CalDAV (RFC 6638). The scheduler itself is in `invitations`."""
