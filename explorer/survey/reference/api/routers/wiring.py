"""What has been done to routers so far, kept so that a part of it can be taken back."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from explorer.survey.reference.api.paths import UNKNOWN
from explorer.survey.reference.api.routers.builtins import Default
from explorer.survey.reference.api.routers.tree import Mount, Router, Standing, Tree
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Place, Unresolved

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.framework import Framework


@dataclass
class Wiring:
    routers: list[Router] = field(default_factory=list)
    mounts: list[tuple[Router, Mount]] = field(default_factory=list)
    doubts: dict[Router, str] = field(default_factory=dict)
    notes: list[Unresolved] = field(default_factory=list)

    def router(self, framework: "Framework", at: Place, standing: Standing, prefix: str = "") -> Router:
        self._note_default(prefix)
        self.routers.append(Router(framework.name, at, standing, prefix, joining=framework.joining))
        return self.routers[-1]

    def mount(self, parent: Router, mount: Mount) -> None:
        self._note_default(mount.prefix)
        parent.entries.append(mount)
        self.mounts.append((parent, mount))

    def doubt(self, router: Router, prefix: str = UNKNOWN) -> None:
        """It is joined to something that could not be followed."""
        self.doubts[router] = self.doubts.get(router) or prefix.strip("/")

    def note(self, at: Place, why: str) -> None:
        self.notes.append(Unresolved(at, why))

    def undo_unknown_prefix(self, since: int) -> bool:
        """Takes back the mounts from this one on, if the prefix of any of them is not known."""
        latest = self.mounts[since:]
        if all(UNKNOWN not in parent.prefix + mount.prefix for parent, mount in latest):
            return False
        for parent, mount in latest:
            parent.entries.remove(mount)
        del self.mounts[since:]
        return True

    def api(self) -> Api:
        api = Tree(self.routers, self.doubts).api()
        return Api(api.routes, list(dict.fromkeys(api.unresolved + self.notes)))

    def _note_default(self, prefix: str) -> None:
        if isinstance(prefix, Default):
            self.note(prefix.at, "a prefix may be set here, and paths are given with its default")
