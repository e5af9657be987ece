"""Files on pages and in the API. The entity and its storage are in `nexus_site.features.files`."""
