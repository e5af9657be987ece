"""The list of what has fired, and the answers to it, on pages and in the API."""
