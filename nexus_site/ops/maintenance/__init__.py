"""Looks after the stored data: backups, restores, upgrades and checks."""
