"""Tables, their columns and their relations."""
