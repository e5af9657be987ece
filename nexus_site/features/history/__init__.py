"""What has happened to an item, worked out from its earlier versions."""
