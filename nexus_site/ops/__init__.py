"""What an operator runs and sees: server, worker, maintenance, monitoring and the admin page."""
