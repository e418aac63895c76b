"""Doc comments that only repeat a name, as "Class User." and "New returns a new view" do."""

import re

from explorer.survey.docs import prose

_SHORT = 80
_HEADER = re.compile(r"(?:Class|Interface|Trait) (\w+)(?:\.? |\.?$)(?![a-z])")
_CODE = re.compile(r"\w+ = [\w.]+\(")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a an the this that of for to is are and new given return create construct constructor initialize initialise
        instantiate make get define definition represent representing representation implement implementation hold
        contain provide instance object class interface type struct structure function method model entity helper
        util utility default value data summary description""",
    )
)


def without_echo(doc: str, name: str, path: str) -> str:
    """What a doc says beyond the name and the place of its subject. Often that is nothing."""
    if (header := _HEADER.match(doc)) and header[1] == name:
        doc = doc[header.end() :]
    if _CODE.match(doc):
        return ""
    if len(doc) > _SHORT or not doc.isascii():
        return doc
    known = {*_FILLER, *prose.words(f"{name} {'/'.join(path.split('/')[-2:])}")}
    return (
        ""
        if all(not known.isdisjoint((word, word.removesuffix("s"), f"{word}s")) for word in prose.words(doc))
        else doc
    )
