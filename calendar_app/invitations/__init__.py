"""Invitations (RFC 5546): messages that create, change or cancel one event."""
