from django.db import models


class ChosenServer(models.Model):
    """The server picked on the connection screen. There is one row at most; an empty URL means the embedded one."""

    url = models.TextField(blank=True)
    token = models.TextField(blank=True)
