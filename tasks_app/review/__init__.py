"""Tasks in the weekly review: what was done, what slipped, and what becomes of the rest."""
