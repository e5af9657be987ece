"""The settings page, and what the service worker asks for."""
