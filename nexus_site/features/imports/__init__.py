"""Takes an uploaded file, finds the importer that knows it, and runs that as a job."""
