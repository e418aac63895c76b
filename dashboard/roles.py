"""Marks on views that say who may call them once login is on.

An unmarked view lets viewers GET and editors do anything else. The marks only label a view; `dashboard.access`
enforces them.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

Role = Literal["public", "reporter", "viewer", "editor", "admin"]
View = TypeVar("View", bound=Callable[..., Any])


def _needs(role: Role) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.required_role = role  # type: ignore[attr-defined]
        return view

    return mark


public = _needs("public")
#: For reports from other machines. It takes a reporter's or an editor's token, even while login is off.
reporter = _needs("reporter")
#: For a POST that changes nothing and spends nothing, such as a preview.
viewer = _needs("viewer")
#: For a screen that is of no use, or not safe, without the right to write.
editor = _needs("editor")
admin = _needs("admin")


def required(view: Callable[..., Any], method: str) -> Role:
    default: Role = "viewer" if method in {"GET", "HEAD", "OPTIONS"} else "editor"
    return getattr(view, "required_role", default)
