from django.db import migrations

from dashboard.migration_operations import renamed


class Migration(migrations.Migration):
    dependencies = [("explorer", "0001_initial"), ("dashboard", "0003_embedded_key")]

    operations = [
        *renamed("Allowance", "AllowlistEntry", table="explorer_allowance"),
    ]
