"""The pages of habits."""
