"""The search page, and search in the API."""
