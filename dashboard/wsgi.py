"""The WSGI application alone. `hindsight-dashboard serve` also migrates, collects static files and starts workers."""

import os

from django.core.wsgi import get_wsgi_application

from dashboard.access import exposure

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
application = get_wsgi_application()
exposure.listening_anywhere()
