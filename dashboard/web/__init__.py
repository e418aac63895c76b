"""What every app's screens share: forms, paging, error pages, middleware and static bundles."""
