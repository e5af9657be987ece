"""Imports the calendar CSV of Google and Outlook."""
