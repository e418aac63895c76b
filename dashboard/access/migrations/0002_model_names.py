from django.db import migrations

from dashboard.migration_operations import renamed


class Migration(migrations.Migration):
    dependencies = [("access", "0001_initial"), ("dashboard", "0003_embedded_key")]

    operations = [
        *renamed("Entry", "AuditEntry", table="access_entry"),
    ]
