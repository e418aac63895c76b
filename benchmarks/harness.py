"""What a benchmark is given: real servers, the dashboard in this process or in its own, a clock and a report.

A benchmark is a module in this package with `run(bench)`. Django is set up before the module is imported.
"""

import contextlib
import os
import statistics
import tempfile
import time
import uuid
from functools import cached_property
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

import django

from tests.support import keeper, processes
from tests.support.model import Model, ModelServer
from tests.support.servers import CHECKOUT, Server, private_server


class Bench:
    """`server` is a real Hindsight without a model, `folder` is scratch space. All is cleaned up at the end."""

    def __init__(self, stack, quick):
        self.stack = stack
        #: True with --quick: use small data, to check that the benchmark runs.
        self.quick = quick
        self.missed = []
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="benchmark-")))
        #: A real git repo to work on: the one in BENCHMARK_REPO, or else this one.
        self.repo = Path(os.environ.get("BENCHMARK_REPO") or CHECKOUT).resolve()
        self.server = self._server("hindsight")
        self.env = processes.environment(self.folder, self.server)

    @cached_property
    def model(self):
        """The scripted model behind `llm_server`."""
        url = keeper.addresses()["model"] if keeper.FOLDER else self._closing(ModelServer()).url
        return self._closing(Model(url))

    @cached_property
    def llm_server(self):
        return self._server("hindsight_llm", self.model.url)

    @property
    def connection(self):
        """This process's connection to `server`."""
        from dashboard.server import connection

        return connection.current()

    @cached_property
    def web(self):
        """Django's test client: the views in this process, with no workers behind them."""
        from django.test import Client

        from dashboard import startup

        startup.collect_static()
        return Client(headers={"host": "localhost"})

    def bank(self, prefix="bench", server=None):
        """An unused bank id. The bank is not created, but is deleted afterwards."""
        bank = f"{prefix}-{uuid.uuid4().hex[:10]}"
        self.stack.callback((server or self.server).http.delete, f"/v1/default/banks/{quote(bank, safe='')}")
        return bank

    def dashboard(self, **variables):
        """A running `serve` on this process's data folder: `.url`, `.http`, `.resident_megabytes()`, `.stop()`."""
        process = self.stack.enter_context(processes.serve(env=self.env | variables))
        process.http.get("/healthz").raise_for_status()
        return process

    def command(self, *arguments, **options):
        """Run `hindsight-dashboard ARGUMENTS`, which must succeed, and return its standard output."""
        done = processes.command(*arguments, env=self.env, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @staticmethod
    def time(work, repeat=5, warm_up=1):
        """The median seconds of a call."""
        seconds = []
        for _ in range(warm_up + repeat):
            began = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - began)
        return statistics.median(seconds[warm_up:])

    def report(self, name, value, unit="s", *, baseline=None, against="baseline", at_most=None, at_least=None):
        """Print one figure. The target bounds value / baseline, or without a baseline the value itself."""
        judged = value if baseline is None else value / baseline
        parts = [_figure(value, unit)]
        if baseline is not None:
            parts += [f"{against} {_figure(baseline, unit)}", f"ratio {judged:.3g}"]
        for word, bound in (("most", at_most), ("least", at_least)):
            if bound is not None:
                met = judged <= bound if word == "most" else judged >= bound
                target = _figure(bound, unit) if baseline is None else f"{bound:g}"
                parts.append(f"target at {word} {target}: {'met' if met else 'MISSED'}")
                self.missed += [] if met else [name]
        print(f"  {name:<56} {' | '.join(parts)}", flush=True)

    def _closing(self, thing):
        return self.stack.enter_context(contextlib.closing(thing))

    def _server(self, name, model_url=None):
        if keeper.FOLDER:
            return self._closing(Server(**keeper.addresses()[name]))
        return self.stack.enter_context(private_server(model_url))


def _figure(value, unit):
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()


def run(name, quick):
    """Run one benchmark in this process, which it takes over, and say whether it met every target."""
    with contextlib.ExitStack() as stack:
        bench = Bench(stack, quick)
        settings = {name: value for name, value in os.environ.items() if name.startswith("BENCHMARK_")}
        os.environ.clear()
        os.environ.update(
            settings | bench.env, DJANGO_SETTINGS_MODULE="dashboard.settings", DJANGO_ALLOW_ASYNC_UNSAFE="1"
        )
        django.setup()
        import_module("dashboard.startup").migrate()
        import_module(f"benchmarks.{name}").run(bench)
        return not bench.missed
