"""Habits with others: groups, follows, the feed, and the habits that are shown to the site."""
