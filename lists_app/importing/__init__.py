"""Lists from Letterboxd, IMDb and spreadsheets, and a file for Letterboxd."""
