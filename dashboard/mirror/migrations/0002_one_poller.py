"""One table says when to read each bank. The next listing adds the rows of the operations feed."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mirror", "0001_initial"),
        ("banks", "0002_model_names"),
        ("pages", "0002_mirror"),
        ("search", "0002_mirror"),
    ]

    operations = [
        migrations.AddField("banklist", "seconds", models.FloatField(default=0)),
        migrations.AddField("banklist", "changed_at", models.DateTimeField(null=True)),
        *(migrations.RemoveField("bankstate", name) for name in ("written", "busy", "visited_at", "error")),
        migrations.RemoveConstraint("poll", "one_bank_sync"),
        migrations.RemoveField("poll", "last_write_at"),
        migrations.AddField("poll", "busy", models.BooleanField(default=False)),
        migrations.AddField(
            "poll",
            "feed",
            models.CharField(
                choices=[("pages", "Pages"), ("operations", "Operations")], default="pages", max_length=10
            ),
        ),
        migrations.AddConstraint(
            "poll", models.UniqueConstraint(fields=("server", "feed", "bank"), name="one_poll_per_feed")
        ),
    ]
