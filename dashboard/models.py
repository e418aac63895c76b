from django.db import models

from dashboard.querysets import BankQuerySet


class ChosenServer(models.Model):
    """The server picked on the connection screen. There is one row at most; an empty URL means the embedded one."""

    url = models.TextField(blank=True)
    token = models.TextField(blank=True)


class UsualBudget(models.Model):
    """The daily budget that each of a server's banks starts with. It is set together with the model."""

    server = models.TextField(unique=True)
    usd = models.FloatField(null=True)
    tokens = models.BigIntegerField(null=True)

    objects = BankQuerySet.as_manager()


class BudgetedBank(models.Model):
    """A bank that has been given the usual budget, so that one which a person removes does not come back."""

    usual = models.ForeignKey(UsualBudget, models.CASCADE)
    bank = models.TextField()
    #: Tells the bank from a later one with the same id.
    created_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="budgeted_once", fields=["usual", "bank"])]
