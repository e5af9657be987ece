"""Today: one agenda of every kind of item, and what happened on a past day."""
