from django.db import migrations

from dashboard.migration_operations import AdoptModel


class Migration(migrations.Migration):
    initial = True

    dependencies = [("dashboard", "0003_embedded_key")]

    operations = [
        AdoptModel("banks", "Roster", "BankList"),
        AdoptModel("banks", "BankState", "BankState"),
        AdoptModel("pages", "TreeCopy", "TreeCopy"),
        AdoptModel("pages", "PageCopy", "PageCopy"),
        AdoptModel("search", "BankSync", "Poll"),
    ]
