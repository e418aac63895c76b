"""Background work. A job is a database row; Celery only carries its id to a worker."""
