"""Who may do what: login, roles, API tokens and the audit log."""
