"""Python's class-based views, whose methods and attributes may be inherited."""

from explorer.survey.code.bindings import Binding
from explorer.survey.code.names import Names

MAX_CLASSES = 50


def lineage(names: Names, of: Binding) -> tuple[list[Binding], list[str]]:
    """The class with those of its ancestors that the repo defines, and the last names of the other ancestors."""
    classes, outside = [of], []
    for one in classes:
        for base in one.bases:
            parent = names.lookup(one.path, base, one.scope)
            if not parent or parent == one:
                outside.append(base.rpartition(".")[2])
            elif parent not in classes and len(classes) < MAX_CLASSES:
                classes.append(parent)
    return classes, outside
