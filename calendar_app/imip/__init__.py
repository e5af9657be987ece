"""Invitations by e-mail (RFC 6047), and the links with which an outside guest answers."""
