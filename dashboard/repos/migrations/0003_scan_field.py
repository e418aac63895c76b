"""The foreign key `watch` becomes `scan`. Its column, constraints and index stay as they are."""

from django.db import migrations, models

from dashboard.migration_operations import state_only

CONSTRAINTS = {"hookevent": "one_sighting", "dailycount": "one_tally", "repostatus": "one_row"}
INDEX = "repos_row_watch_i_680221_idx"


class Migration(migrations.Migration):
    dependencies = [("repos", "0002_model_names")]

    operations = [
        *(
            state_only(
                migrations.RemoveConstraint(model, name),
                migrations.RenameField(model, "watch", "scan"),
                migrations.AlterField(
                    model, "scan", models.ForeignKey("repos.scan", models.CASCADE, db_column="watch_id")
                ),
                migrations.AddConstraint(model, models.UniqueConstraint(name=name, fields=["scan", "key"])),
            )
            for model, name in CONSTRAINTS.items()
        ),
        state_only(
            migrations.RemoveIndex("repostatus", INDEX),
            migrations.AddIndex("repostatus", models.Index(name=INDEX, fields=["scan", "rank"])),
        ),
    ]
