"""What a client or a file sent for an item, kept beside it so that nothing is lost."""
