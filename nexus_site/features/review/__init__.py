"""The weekly review: one page, to which each app adds its sections."""
