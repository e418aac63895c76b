"""Repos that were explored by 0.1.0 are followed, with the options of the run that last wrote their pages."""

from django.apps.registry import Apps
from django.db import migrations


def follow(apps: Apps, _: object) -> None:
    explorations, following = apps.get_model("explorer", "Exploration"), apps.get_model("explorer", "Following")
    for placement in apps.get_model("explorer", "Placement").objects.all():
        runs = explorations.objects.filter(server=placement.server, bank=placement.bank, identity=placement.identity)
        runs = runs.filter(options__dry_run=False).select_related("job").defer("draft", "findings").order_by("-pk")
        last = runs.filter(commit=placement.commit).first() or runs.first()
        placement.options = last.options if last else {}
        cited = placement.pages.values("commit")
        placement.pushed = sorted({run.commit for run in runs.filter(commit__in=cited, unpushed=False)})
        placement.save()
        following.objects.create(
            placement=placement,
            commit=placement.commit,
            options=placement.options,
            facts_exclude=placement.options.get("exclude", []),
            published_at=last.job.started_at if last else None,
        )


class Migration(migrations.Migration):
    dependencies = [("explorer", "0003_following")]
    operations = [migrations.RunPython(follow, migrations.RunPython.noop)]
