"""Mining commit messages for decisions and themes."""
