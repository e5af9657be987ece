"""What spaces and projects share when they are deleted: a choice about what they hold."""
