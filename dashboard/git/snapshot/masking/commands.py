"""Passwords that have no name: those that a known command, statement or call takes in a known place."""

import re
from collections.abc import Iterator

from dashboard.git.snapshot.masking.values import Span, is_harmless, is_mixed

_WORD = rb"""["']?([^\s"'`\\]{4,200})"""
_TEXT = rb"""["']([^"'\n]{4,200})["']"""
_ARGUMENT = rb"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w$.]{1,60})\s{0,40},\s{0,40}"""

_FLAG = re.compile(rb" -(?:([pPaw] ?)|(?:u|-user) ?[\"']?[^\s:]{1,100}:)" + _WORD)
#: For each flag, the programs to which it gives a password. To `mysql`, what follows `-p` and a space is a database.
_PROGRAMS = {
    flag: re.compile(rb"\b(?:" + programs + rb")\b(?:\\\n|[^\n|;&])*$")
    for flag, programs in {
        b"p": rb"mysql\w*|mariadb[\w-]*|sshpass|7z",
        b"p ": rb"sshpass(?= *$)|login|mongo(?:sh|dump|restore|import|export)?(?= +-)(?!.* run )|cqlsh|cypher-shell",
        b"P ": rb"sqlcmd|bcp|mosquitto_\w+|ipmitool|(?:un)?zip",
        b"a ": rb"(?:redis|valkey)-cli",
        b"w ": rb"ldap[a-z]+",
        None: rb"curl",
    }.items()
}
# These are matched against the text in lower case.
_PLACES = [
    re.compile(pattern)
    for pattern in (
        rb"identified (?:with \w+ )?by " + _TEXT,
        rb"htpasswd -\w*b\w* (?:\S+ ){1,2}" + _WORD + rb"[\"']? *(?:$|[\n|&;>)])",
        rb"echo [\"']?\w+:" + _WORD + rb"[\"']? ?\| ?(?:sudo )?chpasswd",
        rb"echo " + _WORD + rb"[\"']? ?\| ?(?:sudo -s|docker login|passwd)",
        rb"-pass(?:in|out|word)? pass:" + _WORD,
        rb"rabbitmqctl (?:add_user|change_password) \S+ " + _WORD,
        rb"sqlplus (?:-\w+ )?[\w$]+/([^\s@\"']{4,200})",
        rb"convertto-securestring (?:-string )?" + _TEXT,
        rb"snmp-server community " + _WORD,
        rb"auth(?: ?[=:] ?[(\[]|\()" + _ARGUMENT + _TEXT + rb"[)\]]",
        rb"credentials?\(" + _ARGUMENT + _TEXT + rb"[,)]",
        rb"login\((?<=\.login\()" + _ARGUMENT + _TEXT + rb"\)",
        rb"""connect(?:ion)?\((?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\S{0,30}(?:url|host)), ?""" + _ARGUMENT + _TEXT,
        rb"pdo\(" + _ARGUMENT * 2 + _TEXT,
        rb"jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,300}\}|[\w$.]{1,60}), ?" + _TEXT,
    )
]
_AFTER_SLASH = re.compile(rb"/ (?<= / )[`*]{0,2}([^\s`*]{3,200}[^\s`*.,)])")
_LOGIN = re.compile(rb"(?:(?:log|sign) ?in|cred(?:ential)?s|password|account(?! for))\b[^\n]*[ `*][\w.@+-]+[`*]{0,2} $")
_PLATFORM = re.compile(rb"(?i)(?:amd|arm|x|win|ipv|http|tls|auth|fido)[\d._]+")


def find(data: bytes, lower: bytes) -> Iterator[Span]:
    for match in _FLAG.finditer(data):
        programs = _PROGRAMS.get(match[1])
        if programs and programs.search(data, max(match.start() - 200, 0), match.start()) and _is_password(match[2]):
            yield match.span(2)
    for match in _AFTER_SLASH.finditer(data):  # as in "log in with admin / hunter2"
        is_login = is_mixed(match[1]) and _LOGIN.search(lower, max(match.start() - 80, 0), match.start())
        if is_login and _is_password(match[1]) and not _PLATFORM.fullmatch(match[1]):
            yield match.span(1)
    for pattern in _PLACES:
        for match in pattern.finditer(lower):
            if _is_password(data[match.start(1) : match.end(1)]):
                yield match.span(1)


def _is_password(value: bytes) -> bool:
    return not is_harmless(value) and not re.fullmatch(rb"(?i)-.*|\d+:\d+|pass(?:word)?", value)
