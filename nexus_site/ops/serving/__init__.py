"""gunicorn, set up so that neither a slow client nor one busy user holds up the rest."""
