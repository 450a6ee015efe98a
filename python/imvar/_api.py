"""The commands, as functions."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from imvar._command import Command, Error, StrPath, as_json, binary, profile_options
from imvar._decode import arguments
from imvar._views import Comparison, Measurements

__all__ = ["Comparison", "Error", "Measurements", "binary", "check", "compare", "measure", "run", "vet"]

Result = TypeVar("Result", Comparison, Measurements)
Settings = Mapping[str, object]
Order = Mapping[str, object]


def compare(
    baseline: StrPath,
    candidate: StrPath,
    *,
    profile: StrPath | None = None,
    settings: Settings | None = None,
    all_objects: bool = False,
    skip: Iterable[str] = (),
    html: StrPath | None = None,
) -> Comparison:
    """Compares two images, or two folders of images matched by relative path.

    `profile` is a built-in profile's name or a file, and `settings` go over it by their dotted keys. A case lists the
    objects that differ, or `all_objects`. `skip` has patterns of files to pass over, and `html` is a report's folder.
    """
    options = profile_options(profile, settings) + _each("skip", skip) + ["--all"] * all_objects
    command = Command("compare", options, [baseline, candidate], Path.cwd())
    return _result(Comparison, command.with_options(*_report(html)), command)


def measure(
    *paths: StrPath, profile: StrPath | None = None, settings: Settings | None = None, skip: Iterable[str] = ()
) -> Measurements:
    """Measures images, or folders of them. The options are those of `compare`."""
    return _examine("measure", paths, profile_options(profile, settings), skip)


def check(
    *paths: StrPath, profile: StrPath | None = None, settings: Settings | None = None, skip: Iterable[str] = ()
) -> Measurements:
    """Finds the defects that need no baseline: in images or, with no path, in the baselines of the suite here."""
    return _examine("check", paths, profile_options(profile, settings), skip)


def run(
    suite: StrPath = ".",
    *,
    cases: Iterable[str] = (),
    models: Iterable[str] = (),
    affected: bool = False,
    twice: bool = False,
    jobs: int | None = None,
    profile: StrPath | None = None,
    settings: Settings | None = None,
    html: StrPath | None = None,
) -> Comparison:
    """Generates the cases of the suite in a folder, and compares them with their baselines, as `imvar run` does."""
    options = _suite_options(profile, settings) + _each("model", models) + _report(html)
    options += ["--affected"] * affected + ["--twice"] * twice + ([] if jobs is None else [f"--jobs={jobs}"])
    command = Command("run", options, _listed(cases), Path(suite).absolute())
    return _result(Comparison, command, replace(command, options=["--resume"], operands=[]))


def vet(
    model: str,
    orders: StrPath | Order | Iterable[Order],
    *,
    suite: StrPath = ".",
    images: StrPath | None = None,
    profile: StrPath | None = None,
    settings: Settings | None = None,
    all_objects: bool = False,
    html: StrPath | None = None,
) -> Comparison:
    """Judges new orders by the accepted cases of their model, and stores nothing, as `imvar vet` does.

    `orders` is a CSV or JSON file, the inputs of one order, or those of several. The suite's generator draws them,
    unless `images` is a folder with an image for each, by its name.
    """
    if isinstance(orders, str | os.PathLike):
        source, given = Path(orders).absolute(), ""
    else:
        source, given = Path("-"), as_json([dict(it) for it in ([orders] if isinstance(orders, Mapping) else orders)])
    options = _suite_options(profile, settings) + [f"--inputs={source}"] + ["--all"] * all_objects
    options += [] if images is None else [f"--images={Path(images).absolute()}"]
    command = Command("vet", options, [model], Path(suite).absolute(), given)
    return _result(Comparison, command.with_options(*_report(html)), command)


def _suite_options(profile: StrPath | None, settings: Settings | None) -> list[str]:
    """For a command that runs in the suite's folder, and not in this one."""
    is_file = profile is not None and Path(profile).is_file()
    return profile_options(Path(profile or "").absolute() if is_file else profile, settings)


def _examine(name: str, paths: tuple[StrPath, ...], options: list[str], skip: Iterable[str]) -> Measurements:
    command = Command(name, options + _each("skip", skip), paths, Path.cwd())
    return _result(Measurements, command, Command("show", options, [], command.folder) if paths else None)


def _result(kind: type[Result], command: Command, drawing: Command | None) -> Result:
    ended = command.execute()
    result = kind(**arguments(kind, ended.document), messages=ended.message, _drawing=drawing)
    if ended.has_failed:
        error = Error(ended.message)
        error.result = result
        raise error
    return result


def _listed(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [f"--{option}={value}" for value in _listed(values)]


def _report(folder: StrPath | None) -> list[str]:
    return [] if folder is None else [f"--html={Path(folder).absolute()}"]
