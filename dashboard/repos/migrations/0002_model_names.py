from django.db import migrations

from dashboard.migration_operations import renamed


class Migration(migrations.Migration):
    dependencies = [("repos", "0001_initial"), ("dashboard", "0003_embedded_key")]

    operations = [
        *renamed("Watch", "Scan", table="repos_watch"),
        *renamed("Sighting", "HookEvent", table="repos_sighting"),
        *renamed("Tally", "DailyCount", table="repos_tally"),
        *renamed("Row", "RepoStatus", table="repos_row"),
    ]
