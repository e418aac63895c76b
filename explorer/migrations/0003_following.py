import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("explorer", "0002_model_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Following",
            fields=[
                (
                    "placement",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="explorer.placement",
                    ),
                ),
                ("ref", models.TextField(null=True)),
                ("commit", models.CharField(blank=True, max_length=64)),
                ("options", models.JSONField(default=dict)),
                ("published_at", models.DateTimeField(null=True)),
                ("facts_revision", models.TextField(blank=True)),
                ("log_revision", models.TextField(blank=True)),
                ("facts_exclude", models.JSONField(default=list)),
                ("facts_day", models.DateField(null=True)),
                ("facts_sent", models.PositiveIntegerField(default=0)),
                ("facts_waiting", models.PositiveIntegerField(default=0)),
                ("head", models.CharField(blank=True, max_length=64)),
                ("fingerprint", models.TextField(blank=True)),
                ("moved_at", models.DateTimeField(null=True)),
                ("behind", models.PositiveIntegerField(default=0)),
                ("behind_since", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("tried_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.RemoveField(
            model_name="placement",
            name="unpushed",
        ),
        migrations.AddField(
            model_name="exploration",
            name="path",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="exploration",
            name="ref",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="exploredpage",
            name="kept",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="exploredpage",
            name="pending",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="exploredpage",
            name="sections",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="placement",
            name="options",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="placement",
            name="path",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="placement",
            name="pushed",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="EarlierBase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sections", models.JSONField()),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="earlier", to="explorer.exploredpage"
                    ),
                ),
            ],
        ),
    ]
