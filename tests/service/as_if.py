"""`python -m tests.service.as_if MANAGER ARGS`: the command on a machine that has this service manager."""

import os
import sys

import django

from dashboard import cli

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    django.setup()
    from dashboard.service import lifecycle

    lifecycle.local_manager = {"systemd": lifecycle.Systemd, "launchd": lifecycle.Launchd}[sys.argv[1]]
    sys.exit(cli.main(sys.argv[2:]))
