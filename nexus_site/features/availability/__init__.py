"""When people are free, and what asks for their time."""
