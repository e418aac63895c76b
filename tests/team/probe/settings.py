from dashboard.settings import *  # noqa: F403
from dashboard.settings import INSTALLED_APPS

INSTALLED_APPS.append("tests.team.probe")
ROOT_URLCONF = "tests.team.probe.urls"
