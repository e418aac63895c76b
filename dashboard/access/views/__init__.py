"""The screens for signing in, accounts and the audit log."""
