"""Invitations (RFC 5546): guests, their copies and answers, and the messages that go and come."""
