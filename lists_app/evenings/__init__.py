"""Finding an evening for a title, and asking afterwards whether it was watched."""
