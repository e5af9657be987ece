"""Look-ups at The Movie Database, which are off without NEXUS_TMDB_TOKEN."""
