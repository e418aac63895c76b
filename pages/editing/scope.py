"""Which memories a page's settings let it read, and what to change when that is none."""

from dataclasses import dataclass, replace

from dashboard.hindsight import Client
from dashboard.hindsight.memories import FACT_TYPES
from pages.editing.page_settings import PageSettings

TYPE_NAMES = {"world": "fact", "experience": "experience", "observation": "observation"}


@dataclass(frozen=True, slots=True)
class Remedy:
    """A change of settings that would bring `count` memories into scope."""

    key: str
    label: str
    count: int


@dataclass(frozen=True, slots=True)
class Scope:
    #: None where tag groups decide, which the server cannot count by.
    count: int | None
    cause: str = ""
    remedies: tuple[Remedy, ...] = ()
    bank_is_empty: bool = False


def widen(options: PageSettings, key: str) -> PageSettings:
    """The options with a remedy applied. A key is a list of the settings that it changes."""
    wider = {"types": FACT_TYPES, "match": "any", "tags": ()}
    return replace(options, **{name: wider[name] for name in key.split("+")})  # type: ignore[arg-type]


def measure(client: Client, bank: str, options: PageSettings) -> Scope:
    if options.groups:
        return Scope(None)
    if found := _count(client, bank, options):
        return Scope(found)
    everything = _count(client, bank, PageSettings())
    if not everything:
        return Scope(0, "The bank has no memories yet.", bank_is_empty=True)

    def remedies(labels: dict[str, str]) -> tuple[Remedy, ...]:
        tried = (Remedy(key, label, _count(client, bank, widen(options, key))) for key, label in labels.items())
        return tuple(remedy for remedy in tried if remedy.count)

    kinds = " and ".join(f"{TYPE_NAMES[kind]}s" for kind in options.types)
    if options.types != FACT_TYPES and (offered := remedies({"types": "Read every kind of memory"})):
        among = "with its tags" if options.tags else "in the bank"
        return Scope(0, f"The page reads only {kinds}, and there are none {among}.", offered)
    tags = ", ".join(f"“{tag}”" for tag in options.tags)
    if not tags:
        cause = "The page reads only memories without tags, and every memory has one."
    elif len(options.tags) == 1:
        cause = f"Tags are a filter, and no memory has {'only ' * (options.match == 'exact')}the tag {tags}."
    else:
        which = {"any": "any", "any_strict": "any", "exact": "exactly"}.get(options.match, "all")
        cause = f"Tags are a filter, and no memory has {which} of the tags {tags}."
    labels = {"match": "Also read untagged memories, and those with any one tag"}
    if options.tags and options.match != "exact":
        labels["tags"] = "Remove the tags and read the whole bank"
    both = {f"{key}+types": f"{label}, of every kind" for key, label in labels.items()}
    return Scope(0, cause, remedies(labels) or remedies(both))


def _count(client: Client, bank: str, options: PageSettings) -> int:
    kinds = [""] if options.types == FACT_TYPES else options.types
    return sum(
        client.memories.list(bank, type=kind, tags=options.tags, tags_match=options.match, limit=1).total
        for kind in kinds
    )
