"""Files that never enter a snapshot, judged by their names."""

import re
from functools import lru_cache

from dashboard.git.snapshot.coverage import Reason

MAX_PATH = 600


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MANIFESTS = _words(
    "package.json pyproject.toml setup.py setup.cfg cargo.toml go.mod go.work pom.xml build.gradle build.gradle.kts "
    "settings.gradle settings.gradle.kts cmakelists.txt meson.build gemfile composer.json mix.exs pubspec.yaml "
    "package.swift pnpm-workspace.yaml requirements.txt"
)
_AGENT_FOLDERS = _words(
    ".claude .claude-plugin .codex .codex-plugin .cursor .cursor-plugin .opencode .agents .agent .gemini .windsurf "
    ".clinerules .cline .roo .continue .kiro .junie .amazonq .augment .aider .qwen .kilocode .goose .hindsight"
)
_AGENT_FILE = re.compile(
    r"(agents?|claude|gemini|qwen|codex|warp|crush)(\.local|\.override)?\.md|copilot-instructions\.md"
    r"|.*\.(instructions|prompt|chatmode|agent)\.md|\.(cursor|windsurf|cline|roo|goose)(rules|ignore|modes|hints)"
    r"|\.?mcp\.json|\.?opencode\.jsonc?|\.claude\.json|\.aider.*|\.rules"
)
_SECRET_FOLDERS = _words(".ssh .aws .gnupg .kube .azure .secrets .env")
_SECRET_FILE = re.compile(
    r"\.env([._-].*|rc)?|.*\.env|\.dev\.vars|id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd)"
    r"|\.git-credentials|\.dockercfg|kubeconfig|.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate|ovpn)"
    r"|.*\.tfstate\.backup|(.*[._-])?(secrets?|credentials?|service[_-]?account)([._-].*)?\.(json|ya?ml|toml|ini|txt|enc)"
    r"|\.?(secrets?|credentials)"
)
_ENV_EXAMPLE = re.compile(
    r"(?!.*(secret|credential))"
    r"(([\w.-]*\.)?env([._-][\w.-]+)?[._-](example|sample|template|dist)([._-](complete|full|minimal|docker))?"
    r"|([\w.-]*[._-])?(example|sample|template)\.env)"
)
_BUILD_FOLDERS = _words(
    "node_modules bower_components __pycache__ .venv .tox .next .nuxt .svelte-kit .gradle .terraform .yarn "
    ".mypy_cache .pytest_cache site-packages htmlcov _build"
)
# Real source lives under these names too (go/build, a Java package "target"), so they count only beside a manifest.
_BUILD_FOLDERS_OF_A_PACKAGE = _words("dist build target out obj coverage venv")
_BUILD_SUFFIXES = (".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map", ".bundle.js", ".tsbuildinfo")
_BINARY_SUFFIXES = _words(
    "png jpg jpeg gif bmp ico icns webp avif tif tiff psd heic mp3 mp4 m4a m4v mov avi mkv webm wav ogg flac pdf doc "
    "docx xls xlsx ppt pptx odt zip gz tgz bz2 xz zst 7z rar tar jar war whl egg gem nupkg deb rpm dmg iso apk exe dll "
    "so dylib a o lib class pyc pyo pdb wasm bin ttf otf woff woff2 eot mo sqlite sqlite3 db parquet npy npz pkl "
    "pickle pt onnx safetensors h5 snk"
)
_UNSAFE_NAME = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]|(^|/)(\.{0,2}|\.git)(/|$)", re.IGNORECASE)


def is_manifest(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _MANIFESTS or name.endswith((".csproj", ".gemspec"))


def is_env_example(path: str) -> bool:
    """Whether it is a pattern for an `.env` file. Unlike the file itself it is read, with its secrets masked."""
    return _ENV_EXAMPLE.fullmatch(path.rpartition("/")[2].lower()) is not None


def is_unsafe(path: str) -> bool:
    """Whether the name is absurdly long, cannot be shown as text, or would not stay inside an export's folder."""
    plain = path.isprintable() and "\\" not in path and "/." not in f"/{path}" and "//" not in f"/{path}/"
    return len(path) > MAX_PATH or (not plain and _UNSAFE_NAME.search(path) is not None)


class NameFilter:
    def __init__(self, paths: list[str]) -> None:
        self._packages = {path.rpartition("/")[0] for path in paths if is_manifest(path)}
        self._python_packages = {path.rpartition("/")[0] for path in paths if path.endswith("/__init__.py")}
        self._name_reason = lru_cache(maxsize=None)(_judge_name)
        self._folder_reason = lru_cache(maxsize=None)(self._judge_folder)

    def reason(self, path: str) -> Reason | None:
        folder, _, name = path.rpartition("/")
        return self._name_reason(name.lower()) or self._folder_reason(folder)

    def _judge_folder(self, folder: str) -> Reason | None:
        if not folder:
            return None
        parent, _, name = folder.rpartition("/")
        name = name.lower()
        if name in _AGENT_FOLDERS:
            return Reason.AGENT
        if name in _SECRET_FOLDERS or (name == "secrets" and not parent):
            return Reason.SECRET
        if name in _BUILD_FOLDERS or name.endswith(".egg-info"):
            return Reason.BUILD_OUTPUT
        if name in _BUILD_FOLDERS_OF_A_PACKAGE and folder not in self._python_packages:
            beside_manifest = not parent or parent in self._packages
            if (beside_manifest and folder not in self._packages) or name == "dist":
                return Reason.BUILD_OUTPUT
        return self._folder_reason(parent)


def _judge_name(name: str) -> Reason | None:
    if _SECRET_FILE.fullmatch(name) and not is_env_example(name):
        return Reason.SECRET
    if _AGENT_FILE.fullmatch(name):
        return Reason.AGENT
    if name.endswith(_BUILD_SUFFIXES):
        return Reason.BUILD_OUTPUT
    if "." in name and name.rpartition(".")[2] in _BINARY_SUFFIXES:
        return Reason.BINARY
    return None
