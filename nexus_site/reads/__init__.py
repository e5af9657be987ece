"""The ways of reading many items at once: by day, by list, by words and by space."""
