from django.db import migrations, models

from dashboard.migration_operations import renamed, state_only


class Migration(migrations.Migration):
    dependencies = [("banks", "0001_initial"), ("mirror", "0001_initial")]

    operations = [
        state_only(
            *(
                migrations.AlterField(name, "state", models.ForeignKey("mirror.bankstate", models.CASCADE))
                for name in ("work", "topic", "evidence", "call", "gap", "hold")
            ),
            migrations.AlterField("budget", "state", models.OneToOneField("mirror.bankstate", models.CASCADE)),
            migrations.DeleteModel("BankState"),
            migrations.DeleteModel("Roster"),
        ),
        *renamed("Work", "OperationRecord", table="banks_work"),
        *renamed("Topic", "ModelName", table="banks_topic"),
        *renamed("Evidence", "ModelSources", table="banks_evidence"),
        *renamed("Call", "LlmCall", table="banks_call"),
        *renamed("Gap", "MissingPeriod", table="banks_gap"),
        *renamed("Hold", "RefreshOverride", table="banks_hold"),
    ]
