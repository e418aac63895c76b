"""Connected here, and not by the middleware, since the jobs of commands must reach the audit log too."""

from django.db.models.signals import post_save

from dashboard.access import audit
from dashboard.jobs.models import Job
from dashboard.web import forms

post_save.connect(audit.link_job, sender=Job)
forms.saving.connect(audit.note_changes)
