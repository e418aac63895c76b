"""A bank's budget and paused pages, as a backup carries them. The server knows only the timing that they left."""

from collections.abc import Collection
from typing import IO, Annotated

from pydantic import BaseModel, Field

from dashboard.banks.models import BackupLimits, Budget, RefreshOverride
from dashboard.hindsight.backups import read_entry, replace_entries
from dashboard.mirror.models import BankState

ENTRY = "dashboard.json"


class SavedBudget(BaseModel):
    usd: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    tokens: Annotated[int, Field(gt=0, lt=2**63)] | None = None


class SavedTiming(BaseModel):
    refresh_after_consolidation: bool | None = None
    refresh_cron: str | None = None
    full_refresh_cron: str | None = None
    min_refresh_interval_seconds: int | None = None


class SavedOverride(BaseModel):
    model_id: str
    reason: RefreshOverride.Reason
    before: SavedTiming
    after: SavedTiming


class Limits(BaseModel):
    budget: SavedBudget | None = None
    overrides: list[SavedOverride] = []  # Oldest first.


def current(state: BankState) -> Limits:
    overrides = RefreshOverride.objects.filter(state=state).order_by("pk").values(*SavedOverride.model_fields)
    budget = Budget.objects.filter(state=state).values(*SavedBudget.model_fields).first()
    return Limits.model_validate({"budget": budget, "overrides": list(overrides)})


def remember(state: BankState, operation_id: str) -> None:
    """The server packs the timing of now, and the download may come after a pause has ended."""
    BackupLimits.objects.create(state=state, operation_id=operation_id, limits=current(state).model_dump(mode="json"))


def add_to(archive: IO[bytes], state: BankState, operation_id: str | None) -> None:
    remembered = BackupLimits.objects.filter(state=state, operation_id=operation_id or "").first()
    limits = Limits.model_validate(remembered.limits) if remembered else current(state)
    replace_entries(archive, {ENTRY: limits.model_dump_json()})


def read(archive: IO[bytes]) -> Limits:
    return read_entry(archive, ENTRY, Limits.model_validate_json) or Limits()


def put_back(state: BankState, limits: Limits, model_ids: Collection[str]) -> None:
    """The next poll resumes the pages that a budget no longer holds."""
    if limits.budget:
        Budget.objects.update_or_create(state=state, defaults=limits.budget.model_dump())
    for saved in limits.overrides:
        if saved.model_id in model_ids:
            timings = saved.model_dump(include={"before", "after"}, exclude_none=True)
            RefreshOverride.objects.update_or_create(timings, state=state, model_id=saved.model_id, reason=saved.reason)
