"""What the survey could not see of the code. A page says this wherever it would otherwise say "none"."""

from collections import Counter
from collections.abc import Iterable

from dashboard.git.snapshot.coverage import CAPS, Reason
from dashboard.text import count
from explorer.survey.code.inventory import Inventory, SourceFile
from explorer.survey.code.roles import Role
from explorer.survey.languages import language_of
from explorer.survey.pages.markup import code, listed, text

#: The reasons that may keep the product's own code from a survey.
HIDING = (*CAPS, Reason.EXCLUDED, Reason.ABSENT, Reason.SUBMODULE, Reason.BAD_NAME)


def unseen(inventory: Inventory, sources: Iterable[SourceFile]) -> str:
    return " ".join(filter(None, [not_parsed(inventory, sources), cut_short(inventory)]))


def not_parsed(inventory: Inventory, sources: Iterable[SourceFile]) -> str:
    late = set(inventory.unparsed)
    skipped = [source for source in sources if not source.outline.parsed and source.path not in late]
    languages = sorted({source.language.name for source in skipped if not source.language.reader})
    others = [code(source.path) for source in skipped if source.language.reader]
    sentences = [f"The survey does not parse {listed(languages)}."] * bool(languages)
    return " ".join(sentences + [f"It could not parse {listed(others, 3)}."] * bool(others))


def cut_short(inventory: Inventory) -> str:
    left_out = inventory.snapshot.left_out.items()
    reasons: Counter[Reason] = Counter(
        why for path, why in left_out if why in HIDING and why is not Reason.SUBMODULE and language_of(path)
    )
    submodules = [code(path) for path, why in left_out if why is Reason.SUBMODULE]
    kinds = [f"{count(reasons[why], 'file')} ({text(why)})" for why in Reason if why in reasons]
    kinds += [f"the submodule{'s' * (len(submodules) > 1)} {listed(submodules, 3)}"] * bool(submodules)
    sentences = [f"Some code was not read: {listed(kinds)}."] * bool(kinds)
    late = f"Time ran out before {count(len(inventory.unparsed), 'file')} could be parsed."
    return " ".join(sentences + [late] * bool(inventory.unparsed))


def no_code(inventory: Inventory) -> str:
    """Why there is no code to describe."""
    if reasons := cut_short(inventory):
        return reasons
    others = [path for path, role in inventory.roles.items() if role is Role.PRODUCT]
    names = [name for path in others if not (name := path.rpartition("/")[2]).startswith(".")]
    kinds = Counter(f"*.{name.rpartition('.')[2]}" if "." in name else name for name in names)
    aside = sorted({str(inventory.roles[path]) for path in inventory.languages})
    sentences = [f"Code that counts as {listed(aside)} is set aside."] * bool(aside)
    if kinds:
        sentences.append(
            f"The survey does not read these as code: {listed((code(kind) for kind, _ in kinds.most_common()), 8)}."
        )
    return " ".join(sentences) or "No file was read as code."
