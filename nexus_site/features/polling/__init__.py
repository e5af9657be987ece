"""What an open page asks for to learn of changes and notifications."""
