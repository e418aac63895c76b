from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("explorer", "0004_follow_explored_repos"),
    ]

    operations = [
        migrations.AddField(
            model_name="exploredpage",
            name="name",
            field=models.TextField(blank=True),
        ),
    ]
