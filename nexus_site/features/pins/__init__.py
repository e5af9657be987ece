"""What the user keeps in the sidebar: projects, spaces and saved filters."""
