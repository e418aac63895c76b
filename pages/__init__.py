"""A bank's knowledge pages: the reader here, with editing, search, seeding and the console in their own packages."""
