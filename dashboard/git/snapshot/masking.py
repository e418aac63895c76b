"""Masking secrets in text without moving any line.

Every source file passes through here, so each pattern starts with a literal, which `re` finds many times faster than it
tries a list of alternatives at every position.
"""

import re
from collections.abc import Iterator

from dashboard.git.snapshot.filters import is_env_example

MASK = b"[masked]"

_TOKENS = [
    re.compile(pattern)
    for pattern in (
        rb"sk(?:-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}|_(?:live|test)_\w{10,})",
        rb"rk_(?:live|test)_\w{10,}",
        rb"whsec_\w{20,}",
        rb"gh[pousr]_\w{20,}",
        rb"github_pat_\w{20,}",
        rb"glpat-[\w-]{16,}",
        rb"x(?:ox[abeoprs]|app)-[\w-]{10,}",
        rb"ya29\.[\w-]{20,}",
        rb"dop_v1_\w{20,}",
        rb"A(?:[KS]IA[0-9A-Z]{16}\b|Iza[\w-]{30,})",
        rb"eyJ(?<![\w-]eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
        rb"npm_[A-Za-z0-9]{30,}",
        rb"pypi-AgE[\w-]{30,}",
        rb"hf_[A-Za-z0-9]{30,}",
        rb"gsk_[A-Za-z0-9]{30,}",
        rb"hsk_\w{20,}",
        rb"SG\.[\w-]{16,}\.[\w-]{16,}",
    )
]
_PRIVATE_KEY = re.compile(
    rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    rb"((?:(?!-----BEGIN).){40,20000}?(?=-----END)|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{20,})+)",
    re.DOTALL,
)
_IN_URL = re.compile(
    rb"://(?:[^\s/:@\"'`]{0,100}:([^\s/\"'`]{3,200}|(?!\d+/)[^\s@\"'`]{3,200})@|([A-Za-z0-9]{24,200})@"
    rb"|(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,}))"
)
_IN_PLACE = [
    _IN_URL,
    re.compile(rb"""curl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']{4,200})"""),
    re.compile(rb"""mysql\w{0,5} [^\n]{0,200}?(?<= )-p["']?([^\s"'`]{4,200})"""),
    re.compile(rb"""PASS(?:WORD|PHRASE) ?[=:] ?["']((?![^"'\n]{0,200}[Pp]ass)\w[^"'\n]{7,200})["']"""),
]
# The rest are matched against the text in lower case.
_AUTHORIZATION = [re.compile(word + rb" ([\w.~+/=-]{16,})") for word in (b"bearer", b"basic")]
_VALUE = (
    rb"""(?:[_-]?(?:key|value|base|id|hash|\d|prod(?:uction)?|staging|dev|live|test|old|new))?"""
    rb"""["'\]]{0,2}(?:: ?&?\w{3,10}(?= ?=))?"""
    rb"""(?:[ \t]{0,40}(?::=|=>|=|:)[ \t]{0,40}| (?:is now|is|was|to) | """
    # An argument, or the default for a variable that is not set.
    rb"""|(?:\(|, ?(?:default=)?|\)? (?:or|\|\||\?\?) )(?=["']))"""
    rb"""(?:[bru@]?(?:"")?(["'`])([^\s"'`]{6,500})\1|([^\s"'`,;&<>(){}\[\]]{6,500}+)(?![({\[<]))"""
)
_NAMED = [
    re.compile(word + _VALUE)
    for word in (rb"pass(?:word|wd|phrase)?", b"pwd", b"secret", b"token", b"key", b"credentials?")
]
_IN_XML = re.compile(
    rb"""(?:password|passphrase|secret|token|api_?key)(?:>([^\s<]{6,500})</|" value="([^\s"]{6,500})")"""
)
# Where nothing is code, a bare word is a value too, and not the name of a variable or a type.
_SETTINGS_FILES = (".yml", ".yaml", ".ini", ".cfg", ".cnf", ".conf", ".properties", ".example", ".sample")
_IN_SETTINGS = re.compile(
    rb"""(?:password|passwd|passphrase|_pass|secret(?:[_-]?key)?|api[_-]?key|token)[ \t]{0,40}[:=][ \t]{0,40}["']?"""
    rb"""(?!(?:true|false|write|null|none)\b)(\w[^\n"']{4,200}?)["']?(?= #|[ \t]{0,40}$)""",
    re.MULTILINE,
)
_SECRET_KIND_OF_KEY = re.compile(
    rb"(?:api|access|private|secret|auth|signing|encryption|license|master|account)[ _-]?$"
)
_PLACEHOLDER = re.compile(rb"^[$%{<\[*]|^(?:https?://|\.{0,2}/)|[{}]|^your[_-]|^x+$|\.\.\.")
_IDENTIFIER = re.compile(rb"[A-Za-z_.:@$!?*/-]+\d{0,3}|\w+(?:(?:\.|::|->)[A-Za-z_]\w*)+|[\d._]+")
_RANDOM = re.compile(rb"(?=(?:[A-Za-z]*+\d){3})(?=\d*+[A-Za-z])[A-Za-z\d]{16}")
_GENERATED = re.compile(rb"(?=(?:\D*+\d){4})[^{}/.]{28,}")  # may begin as a placeholder does
_NAME_WITH_DIGIT = re.compile(rb"(?i)argon2|pbkdf2|sha-?\d|base\d|utf-?\d|md5|oauth|(?:\w+_)?password\d$")
_ROUTE = re.compile(rb"""["']/[\w/:.()-]*+["'] *+=> *+["']$""")  # as in `get "/reset_password" => "users#reset"`
_SETTING_NAME = re.compile(rb"(?:[A-Z]+\d{0,2}_)+[A-Z]+")
_SECRET_NAME = re.compile(
    r"pass(?:word|wd|phrase|code)|secret|token(?!iz)|credential|connection_?string|webhook(?:_url)?$"
    r"|(?:key|salt|dsn|pwd|pepper)s?(?![a-z])|(?<![a-z])(?:(?:db|smtp|mail)?pass|pw|creds|pin|pat|iv|sk)(?![a-z])|_auth$"
    r"|(?<![a-z])jwt$"
)
_ABOUT_A_SECRET = re.compile(
    r"_(?:seconds|minutes|hours|days|ttl|timeout|lifetime|expiry|expires_in|length|enabled|endpoint|algorithm)$"
)
_DEFAULTS = [
    re.compile(word + rb"""\(\s{0,40}["']([A-Z\d_]{3,100})["'],\s{0,40}(?:default=)?["']([^"'\n]{1,500})["']""")
    for word in (b"env", b"get", b"fetch")
]
_ENV_NAME = re.compile(rb"(?<![\w.-])([\w.-]++)[ \t]*+=[ \t]*+")
_ENV_VALUE = re.compile(rb"""(?:"(?:[^"\\]|\\.){0,8000}+"|'[^']{0,8000}+')?[^\n]*+""", re.DOTALL)
_GIVEN = re.compile(
    r"""(?<![\w-])(?P<name>[\w-]++)(?:\??: ?[\w.|?\[\] ]{1,60}?)? ?= ?(?:\w+\()?"""
    r"""(?P<value>"[^"]*+"|'[^']*+'|(?<==)(?<=[A-Z\d]=)[^\s,)]++)"""
)
_LOGIN = re.compile(rb"(?:://[^\s/:@]{0,100}:|=[\"']?\w{1,100}:(?!//))(\S{1,200})@")


def is_secret_name(name: str) -> bool:
    """Whether a setting of this name may hold a secret. How long a token lasts is none."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()
    return _SECRET_NAME.search(words) is not None and not _ABOUT_A_SECRET.search(words)


def mask_given(text: str) -> str:
    """For a command or a signature that is quoted: whatever a secret's name is given, however harmless it looks."""

    def masked(found: re.Match[str]) -> str:
        is_secret = is_secret_name(found["name"]) and found["value"].strip("\"'") and "$" not in found["value"]
        return found[0].removesuffix(found["value"]) + MASK.decode() if is_secret else found[0]

    return _GIVEN.sub(masked, text) if "=" in text else text


def mask(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode(errors="replace")


def mask_bytes(data: bytes, path: str = "") -> bytes:
    pieces, position = [], 0
    for start, end in sorted(_secrets(data, path)):
        if start >= position:
            lines = data[start:end].split(b"\n")
            pieces += [data[position:start], b"\n".join(MASK if line.strip() else line for line in lines)]
        position = max(position, end)
    return b"".join([*pieces, data[position:]]) if pieces else data


def _secrets(data: bytes, path: str) -> Iterator[tuple[int, int]]:
    for pattern in _TOKENS:
        for match in pattern.finditer(data):
            if not data[max(match.start() - 1, 0) : match.start()].isalnum():
                yield match.span()
    for match in _PRIVATE_KEY.finditer(data):
        yield match.span(1)
    for pattern in _IN_PLACE:
        for match in pattern.finditer(data):
            if not _PLACEHOLDER.search(match[match.lastindex or 1]):
                yield match.span(match.lastindex or 1)
    for pattern in _DEFAULTS:
        for match in pattern.finditer(data):
            if is_secret_name(match[1].decode()) and not _PLACEHOLDER.search(match[2]):
                yield match.span(2)
    if is_env_example(path):
        yield from _in_env_example(data)
    lower = data.lower()
    for match in _IN_SETTINGS.finditer(lower) if path.lower().endswith(_SETTINGS_FILES) else ():
        if not _PLACEHOLDER.search(match[1]):
            yield match.span(1)
    for pattern in _AUTHORIZATION:
        for match in pattern.finditer(lower):
            if not _IDENTIFIER.fullmatch(data[match.start(1) : match.end(1)]):
                yield match.span(1)
    for match in _IN_XML.finditer(lower) if lower.lstrip()[:1] == b"<" else ():
        if not _PLACEHOLDER.search(match[1] or match[2]):
            yield match.span(1 if match[1] else 2)
    for pattern in _NAMED:
        for match in pattern.finditer(lower):
            span = match.span(2 if match[2] else 3)
            if _is_secret(match, data[span[0] : span[1]], data):
                yield span


def _in_env_example(data: bytes) -> Iterator[tuple[int, int]]:
    """People paste real values into examples, so here the name decides, however harmless the value looks."""
    position = 0
    while name := _ENV_NAME.search(data, position):
        position = name.end()
        is_secret = is_secret_name(name[1].decode()) or _RANDOM.match(data[position : position + 200].lstrip(b"\"'"))
        if is_secret and (value := _ENV_VALUE.match(data, position)) and value[0].strip(b"\"' \t"):
            yield value.span()
            position = value.end()
    for match in _LOGIN.finditer(data):
        yield match.span(1)


def _is_secret(match: re.Match[bytes], value: bytes, data: bytes) -> bool:
    """Whether what follows a word like "password" is a secret, rather than code, prose or a placeholder."""
    lead = match.string[match.start() : match.start(2 if match[2] else 3)]
    before = match.string[max(match.start() - 12, 0) : match.start()]
    if _ROUTE.search(match.string, max(match.start() - 100, 0), match.start() + len(lead)):
        return False
    if lead.startswith(b"key") and not _SECRET_KIND_OF_KEY.search(before):
        # As in STRIPE_KEY or stripeKey. Most keys are no secret, so the value must look like one.
        is_suffix = before.endswith(b"_") or data[match.start() : match.start() + 1] == b"K"
        return is_suffix and _RANDOM.search(value) is not None
    if re.match(rb"pass(?!word|wd|phrase)", lead) and not before.endswith(b"_"):
        return False
    if _SETTING_NAME.fullmatch(value) or (_PLACEHOLDER.search(value.lower()) and not _GENERATED.fullmatch(value)):
        return False
    if lead[:-1].endswith((b" or ", b" || ", b" ?? ")) and data[match.start() : match.start() + 3].isupper():
        return True  # the default for an environment variable
    assigned = b"=" in lead or b":" in lead
    if assigned and match[2]:
        # Lexers assign plain words to "token" all the time.
        return not (lead.startswith(b"token") and len(value) < 16 and _IDENTIFIER.fullmatch(value))
    if assigned and lead.endswith(b"=") and b" " not in lead and data[match.start() : match.start() + 3].isupper():
        return True  # a line of a shell script or an env file
    value = value.rstrip(b".:")
    has_digit = re.search(rb"\d", value) is not None
    stated = assigned or ((match[2] or lead.count(b" ") > 1) and not _NAME_WITH_DIGIT.match(value))
    if stated and lead.startswith((b"pass", b"pwd")) and has_digit and b"." not in value:
        return True
    return has_digit and len(value) >= (8 if assigned else 12) and not _IDENTIFIER.fullmatch(value)
