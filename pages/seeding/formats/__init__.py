"""Reading and writing files. Nothing here talks to a server or to the database."""
