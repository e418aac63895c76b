from django.db import migrations

from dashboard.migration_operations import state_only


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial"), ("mirror", "0001_initial")]

    operations = [state_only(migrations.DeleteModel("BankSync"))]
