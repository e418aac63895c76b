"""What the sender of a request may do. Views read `request.can`, templates `can`."""

from dataclasses import dataclass

from django.http import HttpRequest

from dashboard.roles import Role

RANKS: list[Role] = ["public", "reporter", "viewer", "editor", "admin"]


@dataclass(frozen=True)
class Rights:
    role: Role
    #: Whether login is on for this request. While it is off, everybody is an admin.
    login: bool = True
    #: The name of the API token that the request came with, if any.
    token: str = ""

    def covers(self, role: Role) -> bool:
        if role == "reporter" and self.role == "viewer":
            return False  # A viewer only reads.
        return RANKS.index(self.role) >= RANKS.index(role)

    @property
    def view(self) -> bool:
        return self.covers("viewer")

    @property
    def edit(self) -> bool:
        return self.covers("editor")

    @property
    def admin(self) -> bool:
        return self.covers("admin")


NOBODY = Rights("public")
OWNER = Rights("admin", login=False)


def of(request: HttpRequest) -> Rights:
    return getattr(request, "can", NOBODY)


def context(request: HttpRequest) -> dict[str, Rights]:
    return {"can": of(request)}
