"""Small git repos to explore."""

import os
import subprocess

from tests.explorer.agents import TOOLS

SHOP = {
    "README.md": "# Shop\n\nShop prices baskets and books their orders.\n",
    "pyproject.toml": '[project]\nname = "shop"\ndescription = "Prices baskets and books their orders."\n',
    "shop/__init__.py": '"""Prices baskets."""\n',
    "shop/money.py": (
        '"""Amounts of money."""\n\n\nclass Ledger:\n    """Keeps every amount in whole cents."""\n\n'
        '    def total(self):\n        """Adds up the entries."""\n        return 0\n'
    ),
    "shop/orders.py": (
        '"""Booking orders."""\n\nfrom shop.money import Ledger\n\n\ndef book(basket):\n'
        '    """Turns a basket into an order."""\n    return Ledger().total()\n'
    ),
}
DECISION = "Keep amounts in cents\n\nFloats lost a cent on large baskets, so amounts are whole cents instead."


class Repo:
    def __init__(self, path, files=None, message=DECISION):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")
        if files:
            self.commit(files, message)

    def __str__(self):
        return str(self.path)

    def git(self, *arguments):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = [TOOLS["git"], "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.path, env=env, check=True, capture_output=True, text=True
        ).stdout.strip()

    def commit(self, files, message="Change files"):
        """A file whose content is None is deleted. Returns the commit's hash."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.head

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def contents(self):
        return {file: file.read_bytes() for file in self.path.rglob("*") if file.is_file()}
