"""Starts the binary that came with this package."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

StrPath = str | os.PathLike[str]

#: The exit code that says that something could not be done. Those below it are verdicts.
COULD_NOT = 2


class Error(Exception):
    """Something could not be done. Its text is imvar's message."""

    #: The results, if only some files or cases failed. Each of those has its own `error`.
    result: Any = None


@cache
def binary() -> Path:
    """The path of the `imvar` command."""
    for file in metadata.files("imvar") or []:
        if file.name in ("imvar", "imvar.exe") and (path := Path(str(file.locate()))).is_file():
            return path.resolve()
    raise Error("the package has lost its binary. Install it again.")


def environment() -> dict[str, str]:
    """One in which generators and plugins find this Python and this imvar, as if it were activated."""
    folders = [str(Path(sys.executable).parent), str(binary().parent), *os.get_exec_path()]
    return {**os.environ, "PATH": os.pathsep.join(folders), "NO_COLOR": "1"}


@dataclass(frozen=True)
class Command:
    """A command, less its format. No operand is taken for an option."""

    name: str
    options: Sequence[str]
    operands: Sequence[StrPath]
    folder: Path
    #: Its standard input.
    given: str = ""

    def with_options(self, *more: str) -> "Command":
        return replace(self, options=[*self.options, *more])

    def execute(self) -> "Ended":
        """Runs it. It is an `Error` if it prints no results."""
        words: list[StrPath] = [binary(), self.name, "--format=json", *self.options, "--", *self.operands]
        pipe = subprocess.PIPE
        if not self.folder.is_dir():
            raise Error(f"there is no folder {self.folder}.")
        with subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, cwd=self.folder, env=environment()) as child:
            try:
                printed, said = child.communicate(self.given.encode())
            except BaseException:
                # Killed, it would leave its generators running.
                child.terminate()
                child.communicate()
                raise
        message = said.decode(errors="replace").strip().removeprefix("error: ")
        if not printed or child.returncode not in (0, 1, COULD_NOT):
            raise Error(message or f"imvar ended with {child.returncode}.")
        return Ended(json.loads(printed), message, child.returncode == COULD_NOT)


@dataclass(frozen=True)
class Ended:
    """What a command left."""

    document: dict[str, Any]
    message: str
    has_failed: bool


def profile_options(profile: StrPath | None, settings: Mapping[str, object] | None) -> list[str]:
    """The options that choose a profile, and lay settings over it."""
    named = [] if profile is None else [f"--profile={os.fspath(profile)}"]
    return named + [f"--set={key}={_toml(value)}" for key, value in (settings or {}).items()]


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(str(key))} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, os.PathLike):
        return _toml(os.fspath(value))
    if value is None:
        raise TypeError("a setting cannot be None. False takes back a limit.")
    return as_json(value)


def as_json(value: object) -> str:
    """NumPy's numbers are written as plain ones."""
    return json.dumps(value, ensure_ascii=False, default=lambda number: number.item())
