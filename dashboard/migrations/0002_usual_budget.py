from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("dashboard", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="UsualBudget",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("server", models.TextField(unique=True)),
                ("usd", models.FloatField(null=True)),
                ("tokens", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="BudgetedBank",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("bank", models.TextField()),
                ("created_at", models.DateTimeField(null=True)),
                ("usual", models.ForeignKey(on_delete=models.CASCADE, to="dashboard.usualbudget")),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("usual", "bank"), name="budgeted_once")]},
        ),
    ]
