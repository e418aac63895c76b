"""What shapes a wiki besides the commit. It is kept beside the pages, so that any clone writes the same ones."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from dashboard.git.repository import as_text
from dashboard.git.snapshot import wiki_files
from dashboard.problems import Problem
from explorer.runs.options import Options
from explorer.runs.stored import StoredAsJson


@dataclass(frozen=True)
class WikiSettings(StoredAsJson):
    name: str = ""  # a clone's folder may be called anything
    forge: str = ""  # and its remote may be a fork or a mirror
    path: str = ""
    exclude: tuple[str, ...] = ()
    max_files: int = Options.max_files
    max_bytes: int = Options.max_bytes
    people: bool = True

    @property
    def text(self) -> str:
        return json.dumps(self.dump(), indent=2) + "\n"

    def updated(self, options: Options, people: bool | None = None) -> "WikiSettings":
        """Exclusions add up, or one machine's would publish what another's left out. Any other option replaces."""
        path = options.path or self.path
        known = set(options.exclude) <= set(self.exclude)
        kept = tuple(pattern for pattern in self.exclude if pattern not in options.exclude)
        return replace(
            self,
            name=self.name if path == self.path else "",
            path=path,
            exclude=self.exclude if known else kept + options.exclude,
            max_files=self.max_files if options.max_files == Options.max_files else options.max_files,
            max_bytes=self.max_bytes if options.max_bytes == Options.max_bytes else options.max_bytes,
            people=self.people and options.people if people is None else people,
        )

    def applied_to(self, options: Options) -> Options:
        return replace(
            options,
            path=self.path,
            exclude=self.exclude,
            max_files=self.max_files,
            max_bytes=self.max_bytes,
            people=self.people,
        )


def parse(content: bytes, folder: Path) -> WikiSettings:
    try:
        return WikiSettings.load(json.loads(content))
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
    except ValueError as error:
        cause = str(error)
    file = as_text(folder / wiki_files.SETTINGS)
    raise Problem(f"{file} is not valid ({cause}). Fix it, or delete it and give the options again.")
