"""What a value looks like."""

import re

Span = tuple[int, int]  # in bytes

#: Sixteen letters and digits, mixed as no word mixes them.
RANDOM = re.compile(rb"(?=(?:[A-Za-z]*+\d){3})(?=\d*+[A-Za-z])[A-Za-z\d]{16}")
IDENTIFIER = re.compile(rb"[A-Za-z_.:@$!?*/-]+\d{0,3}|\w+(?:(?:\.|::|->)[A-Za-z_]\w*)+|[\d._]+")

_PLACEHOLDER = re.compile(
    rb"(?i)^(?:[$<\[*{\\]|%(?:[(<]|\w$|\w+%$)|@\w+@$|__\w+__$|https?://|[.~]{0,2}/|your|x+$)|[{}]|\.\.\.|\xe2\x80[\xa2\xa6]"
)
_GENERATED = re.compile(rb"(?=(?:\D*+\d){4})[^{}/.]{28,}")  # may begin as a placeholder does
_VARIABLE = re.compile(rb"(?:[A-Z]+\d{0,2}_)+[A-Z]+\d?")
_VERSION = re.compile(
    rb"(?:[\^~]|[<>=~]?=|[<>]|v)?\d+(?:\.[\dx*]+){1,3}(?:[-+, ].*)?|\^\d+|(?:workspace|npm|file|link):.*"
)
_COMPOUND = re.compile(rb"[./]\w|:\d+$|-[a-z]+$")  # a path, a host with its port, or "sha256-signed"
#: What a schema, a form or a switch says of a password.
_KEYWORD = re.compile(
    rb"(?i)(?:true|false|yes|no|on|off|null|none|nil|undefined|empty|unset|blank|n/a|todo|tbd|read|write|inherit|latest"
    rb"|required|optional|nullable|sometimes|confirmed|enabled|disabled|hidden|masked|redacted|filtered|hashed|encrypted"
    rb"|invalid|missing|default|description|type|value|str|string|text|bytes|bool|boolean|int|integer|number|object|any"
    rb"|(?-i:TOKEN|KEY)|varchar|include|omit|same-origin|bearer|basic|bcrypt|scrypt|(?:argon2|pbkdf2|sha-?\d|base\d|utf-?\d|md5|oauth)[\w-]{0,9})"
    rb"(?:[|?(\[].*)?"
)


def is_placeholder(value: bytes) -> bool:
    return bool(_PLACEHOLDER.search(value)) and not _GENERATED.fullmatch(value)


def is_harmless(value: bytes) -> bool:
    """Whether it stands for a secret or describes one, and is none itself."""
    return is_placeholder(value) or any(pattern.fullmatch(value) for pattern in (_VARIABLE, _VERSION, _KEYWORD))


def is_mixed(value: bytes) -> bool:
    """Whether it has letters and digits, as a password has and a word of a sentence has not."""
    return bool(re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value)) and not _COMPOUND.search(value)
