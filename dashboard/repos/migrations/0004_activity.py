import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("repos", "0003_scan_field"),
    ]

    operations = [
        migrations.CreateModel(
            name="SeenSession",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("plugin", models.TextField()),
                ("agent", models.TextField()),
                ("name", models.TextField()),
                ("session", models.JSONField()),
                ("scan", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="repos.scan")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("scan", "key"), name="one_seen_session")],
            },
        ),
        migrations.CreateModel(
            name="SignalCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("origin", models.JSONField()),
                ("signal", models.CharField(max_length=10)),
                ("days", models.JSONField()),
                ("at", models.DateTimeField()),
                ("scan", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="repos.scan")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("scan", "key"), name="one_signal_count")],
            },
        ),
    ]
