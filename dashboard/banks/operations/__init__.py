"""The server's background operations: our records of them, their labels, and acting on many at once."""
