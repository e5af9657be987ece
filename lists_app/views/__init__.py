"""The pages of lists, for those who are signed in."""
