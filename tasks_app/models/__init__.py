"""Tasks, projects, time blocks and reminders. They point at each other, so they lie together."""
