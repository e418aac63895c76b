"""Manage accounts."""

import argparse
import getpass
import sys

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from dashboard import terminal
from dashboard.access import accounts, audit, links, throttle, tokens
from dashboard.access.forms import MAX_PASSWORD
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.text import decode


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        actions = parser.add_subparsers(metavar="ACTION", required=True)
        made = {}
        for function in (_list, _add, _role, _password, _link, _token, _remove):
            made[function] = action = actions.add_parser(function.__name__.lstrip("_"), help=function.__doc__)
            action.set_defaults(act=function)
            if function is not _list:
                action.add_argument("name", metavar="NAME", nargs="?" if function is _link else None)
        made[_list].add_argument("--json", action="store_true", help="print JSON")
        made[_add].add_argument("--role", choices=accounts.ROLES, default="viewer", help="default: viewer")
        made[_add].add_argument(
            "--password-stdin", action="store_true", help="read a password instead of printing a link"
        )
        made[_role].add_argument("role", choices=accounts.ROLES)
        made[_token].add_argument("label", metavar="LABEL", help="what will use the token")
        made[_token].add_argument("--role", choices=tokens.ROLES, default="viewer", help="default: viewer")
        made[_token].add_argument("--days", type=int, help="expire after this many days (default: never)")

    def run(self, options: argparse.Namespace) -> int:
        options.act(options)
        return 0


def _list(options: argparse.Namespace) -> None:
    """list the accounts"""
    rows = [
        {"name": user.username, "role": accounts.role_of(user), "last_login": user.last_login}
        for user in User.objects.order_by("username")
    ]
    if options.json:
        terminal.print_json({"users": rows})
    elif rows:
        print("\n".join(f"{row['role']:<7} {row['name']}" for row in rows))
    else:
        terminal.note("There are no accounts.")


def _add(options: argparse.Namespace) -> None:
    """add an account, and print the link that sets its password"""
    name = accounts.clean_name(options.name)
    password = _read_password(User(username=name)) if options.password_stdin else None
    user = accounts.create(name, options.role, password)
    _done("add", f"Added {user.username} as {options.role}.")
    if password is None:
        _print_link(links.set_password(user))


def _role(options: argparse.Namespace) -> None:
    """change an account's role"""
    accounts.set_role(user := accounts.get(options.name), options.role)
    _done("role", f"{user.username} now has the {options.role} role.")


def _password(options: argparse.Namespace) -> None:
    """set a password, from a prompt or standard input"""
    user = accounts.get(options.name)
    accounts.set_password(user, _read_password(user))
    throttle.reset(user)
    _done("password", f"The password of {user.username} is changed.")


def _link(options: argparse.Namespace) -> None:
    """print a link that sets an account's password; without NAME, the one that makes the first admin"""
    if options.name:
        user = accounts.get(options.name)
        _done("link", f"Made a password link for {user.username}.")
        _print_link(links.set_password(user))
    elif accounts.has_admin():
        raise Problem("There is an admin already. Give an account's name, to get a link that sets its password.")
    else:
        _print_link(links.first_run())


def _token(options: argparse.Namespace) -> None:
    """make an API token and print it"""
    user = accounts.get(options.name)
    secret = tokens.issue(user, options.label, options.role, options.days)
    _done("token", f"Made the {options.role} token “{options.label}” for {user.username}.")
    print(secret)


def _remove(options: argparse.Namespace) -> None:
    """remove an account and its tokens"""
    accounts.remove(user := accounts.get(options.name))
    _done("remove", f"Removed {user.username}.")


def _read_password(user: User) -> str:
    try:
        if sys.stdin.isatty():
            password = getpass.getpass("New password: ")
            if password != getpass.getpass("The same again: "):
                raise Problem("The two passwords differ.")
        else:
            password = decode(sys.stdin.buffer.readline(MAX_PASSWORD * 5)).rstrip("\r\n")
        if len(password) > MAX_PASSWORD or "\0" in password:
            raise Problem(f"A password has at most {MAX_PASSWORD} characters, and no NUL.")
        validate_password(password, user)
    except (UnicodeError, EOFError):
        raise Problem("The password must be one line of UTF-8 text.") from None
    except ValidationError as error:
        raise Problem(" ".join(error.messages)) from None
    return password


def _print_link(path: str) -> None:
    if not settings.PUBLIC_URL.origin:
        terminal.note("If the dashboard has another address, put that in the link or set DASHBOARD_PUBLIC_URL.")
    print((settings.PUBLIC_URL.origin or "http://localhost:8000") + path)


def _done(action: str, sentence: str) -> None:
    audit.record(None, f"user:{action}", detail=sentence)
    terminal.note(sentence)
