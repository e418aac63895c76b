"""What a name says of its value."""

import re
from enum import Enum, auto
from functools import lru_cache

_SECRET_NAME = re.compile(
    r"pass(?:word|wd|phrase|code)|secret|token(?!iz)|credential|connection_?string|webhook(?:_url)?$"
    r"|(?:key|salt|dsn|pwd|pepper)s?(?![a-z])|(?<![a-z])(?:(?:db|smtp|mail)?pass|pw|creds|pin|pat|iv|p?sk)(?![a-z])|_auth$"
    r"|(?<![a-z])jwt$"
)
_ABOUT_A_SECRET = re.compile(
    r"_(?:seconds|minutes|hours|days|ttl|timeout|lifetime|expiry|expires_in|length|enabled|endpoint|algorithm)$"
)
_WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIANT = r"(?:_(?:prod|production|staging|stage|dev|live|test|local|old|new|default|admin|root|value|plain|base|b))*$"
_PASSWORD = re.compile(
    r"(?:pass_?(?:wor[dt]|wd|phrase|code)|(?:^|_)(?:(?:db|smtp|mail|ftp|admin|root|user|require|store|key)?(?:pass|pwd?)"
    rf"|masterauth|psk|wi_?fi_key)){_VARIANT}"
)
_SECRET = re.compile(
    r"(?:secret|(?:^|_)(?:salt|pepper|credentials?)"
    r"|(?:api|app|access|private|secret|auth|signing|encryption|license|master|account|jwt|hmac|aes)_?key"
    rf"|(?:api|auth|access|refresh|secret|admin|private|bot|bearer|deploy|github|gitlab|slack|vault|npm)_?token){_VARIANT}"
)
_MAYBE = re.compile(r"pass(?:word|wd)|secret|token(?!iz)|(?:^|_|api)key(?:_|$)|(?:^|_)auth$")
_PUBLIC = re.compile(r"(?:^|_)(?:pub|public|publishable|site|cache|sha|commit|checksum|fingerprint|address)(?:_|$)")


class Holds(Enum):
    PASSWORD = auto()  # any word may be one
    SECRET = auto()  # the same, but prose uses these names for other things too
    MAYBE = auto()  # most keys and tokens are no secret, so the value must look like one


def is_secret_name(name: str) -> bool:
    """Whether a setting of this name may hold a secret. How long a token lasts is none."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()
    return _SECRET_NAME.search(words) is not None and not _ABOUT_A_SECRET.search(words)


def words_of(name: bytes) -> list[str]:
    return [word.decode().lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def holds(name: bytes) -> Holds | None:
    joined = "_".join(words_of(name))
    if _PASSWORD.search(joined):
        return None if name == b"PWD" or name == b"PASS" else Holds.PASSWORD  # the shell's folder, a test's result
    if _SECRET.search(joined):
        return Holds.SECRET
    return Holds.MAYBE if _MAYBE.search(joined) and not _PUBLIC.search(joined) else None
