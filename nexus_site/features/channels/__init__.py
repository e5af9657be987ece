"""Carries notifications beyond the page: Web Push, e-mail, ntfy and webhooks."""
