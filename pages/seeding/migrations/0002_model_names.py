from django.db import migrations

from dashboard.migration_operations import renamed


class Migration(migrations.Migration):
    dependencies = [("seeding", "0001_initial"), ("dashboard", "0003_embedded_key")]

    operations = [
        *renamed("OwedBuild", "PendingRefresh", table="seeding_owedbuild"),
        *renamed("Draft", "SeedDraft", table="seeding_draft"),
    ]
