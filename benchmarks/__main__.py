"""`python -m benchmarks [NAME...]`: print each figure beside its baseline and target. Exits 1 if a target is missed."""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from benchmarks import harness


def main():
    files = sorted(Path(__file__).parent.glob("*.py"))
    known = [file.stem for file in files if re.search(r"^def run\(bench\b", file.read_text(), re.M)]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="small data: checks that they run, and proves no target")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    names = options.names or known
    if len(names) == 1:
        machine = f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, Python {platform.python_version()}"
        print(f"{names[0]} ({machine})", flush=True)
        return 0 if harness.run(names[0], options.quick) else 1
    # A process each, so that one's caches and memory do not count for the next.
    command = [sys.executable, "-m", "benchmarks", *(["--quick"] if options.quick else [])]
    failed = [name for name in names if subprocess.run([*command, name]).returncode]
    print(f"Missed or failed: {', '.join(failed)}" if failed else "Every target was met.")
    return 1 if failed else 0


sys.exit(main())
