"""What a list shows to anyone, with no sign-in: its page, its card and its feed."""
