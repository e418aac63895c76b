"""What agents asked of a bank, from the server's audit log."""
