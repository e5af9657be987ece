"""The installable app: its manifest, its service worker, and what that keeps to show offline."""
