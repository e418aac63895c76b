"""Accounts are Django's users. An admin is a superuser and an editor is staff, so `createsuperuser` makes an admin."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from dashboard.problems import Problem
from dashboard.roles import Role

ROLES: list[Role] = ["viewer", "editor", "admin"]


def role_of(user: User) -> Role:
    return "admin" if user.is_superuser else "editor" if user.is_staff else "viewer"


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def find(name: str) -> User | None:
    """Names ignore letter case."""
    name = User.normalize_username(name.strip())
    if not name.isprintable():
        return None
    return User.objects.filter(username=name.lower()).first() or User.objects.filter(username__iexact=name).first()


def get(name: str) -> User:
    if user := find(name):
        return user
    raise Problem(f"There is no account named “{name}”.")


def clean_name(name: str) -> str:
    name = User.normalize_username(name.strip()).lower()
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Problem("A name has 1 to 150 letters, digits or any of @ . + - _ and no spaces.") from None
    if find(name):
        raise Problem(f"There is already an account named “{name}”.")
    return name


def create(name: str, role: Role, password: str | None = None) -> User:
    """Without a password, nobody can sign in until one is set through a link."""
    try:
        with transaction.atomic():
            return User.objects.create_user(
                clean_name(name), password=password, is_staff=role != "viewer", is_superuser=role == "admin"
            )
    except IntegrityError:
        raise Problem(f"There is already an account named “{name}”.") from None


@transaction.atomic
def set_role(user: User, role: Role) -> None:
    if role != "admin":
        _keep_an_admin(user)
    user.is_staff, user.is_superuser = role != "viewer", role == "admin"
    user.save(update_fields=["is_staff", "is_superuser"])


def set_password(user: User, password: str | None) -> None:
    """Ends the account's sessions and voids its links. None leaves it without a password."""
    user.set_password(password)
    user.save(update_fields=["password"])


@transaction.atomic
def remove(user: User) -> None:
    _keep_an_admin(user)
    user.delete()


def _keep_an_admin(leaving: User) -> None:
    # The lock keeps two admins from removing each other at the same moment.
    admins = User.objects.select_for_update().filter(is_superuser=True, is_active=True).order_by("pk")
    if list(admins) == [leaving]:
        raise Problem(f"“{leaving.username}” is the only admin. Make another account an admin first.")
