"""What messages say of patches, as pure functions: subjects, diffs, trailers and series."""
