"""A MAINTAINERS file, and the subsystems that it puts each patch in."""
