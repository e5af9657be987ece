"""Templates: the text that a note, a journal or a meeting's note starts with."""
