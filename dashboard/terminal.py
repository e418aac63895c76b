"""What the commands share. Results go to standard output, everything else to standard error."""

import json
import shlex
import shutil
import sys
from pathlib import Path

from django.core.serializers.json import DjangoJSONEncoder

from dashboard import PROGRAM
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.server.embedded import EmbeddedError
from dashboard.text import printable


def invocation() -> str:
    """How this user runs the program, ready to paste into a shell."""
    beside_python = Path(sys.executable).with_name(PROGRAM)
    for script in (Path(__file__).parents[1] / "scripts/run", beside_python):
        if script.is_file():
            on_path = shutil.which(PROGRAM)
            return PROGRAM if on_path and script.samefile(on_path) else shlex.quote(str(script))
    return PROGRAM


def note(text: str) -> None:
    print(printable(text, "\ufffd", multiline=True), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, cls=DjangoJSONEncoder, indent=2), flush=True)


def connect() -> connection.Connection:
    """The current server. If that is the embedded one, wait for it to be installed and started."""
    server = connection.current()
    if server.is_embedded:
        server.start()
        try:
            connection.embedded().wait(note)
        except EmbeddedError as error:
            raise Problem(str(error)) from None
    return server
