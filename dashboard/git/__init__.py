"""Git plumbing for every app: running git, finding a checkout, and parsing a git URL."""
