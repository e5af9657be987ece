"""The palette: one box that searches, navigates and creates."""
