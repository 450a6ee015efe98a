"""Instruments for a generator in Python, and a loop that lets it stay. In a routine run they write nothing.

It stands alone: import it as `imvar.trace`, or copy it beside your generator as `imvar_trace.py`.
"""

import atexit
import json
import math
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

TRACE = os.environ.get("IMVAR_TRACE", "")
PRIORITY = int(os.environ.get("IMVAR_PRIORITY", "0")) if TRACE else 0
ORDER = os.environ.get("IMVAR_ORDER", "forward")
SUITE = Path.cwd()


def branch(name: str, way: T, margin: float | None = None, priority: int = 1) -> T:
    """Reports which way a fork goes, and returns that. `margin` is one side of its comparison less the other."""
    _fire(priority, kind="branch", name=name, value=way, margin=margin)
    return way


def draw(name: str, priority: int = 2) -> None:
    """Reports that an object is drawn."""
    _fire(priority, kind="draw", object=name)


def value(name: str, result: T, priority: int = 3) -> T:
    """Reports a value, and returns it."""
    _fire(priority, kind="value", name=name, value=result)
    return result


def source(file: str | Path, inputs: Iterable[str] | None = None) -> None:
    """Reports a file that is read. Imported modules are reported for you.

    `inputs` names those that it reads. Once any are given, imvar takes all others to be unread.
    """
    _fire(1, kind="source", at=_from_suite(file), **({} if inputs is None else {"inputs": list(inputs)}))


def ordered(objects: Iterable[T]) -> list[T]:
    """Puts objects into the order in which they are to be drawn."""
    result = list(objects)
    if ORDER == "reverse":
        result.reverse()
    elif ORDER.startswith("shuffle:"):
        random.Random(ORDER).shuffle(result)
    return result


def serve(draft: Callable[[str, dict[str, Any], Path], object]) -> None:
    """Calls `draft` with the model, the inputs and the path to write, for each case of a persistent generator.

    If the script has those three as its arguments, it draws that one case.
    """
    global TRACE, PRIORITY, ORDER

    def draft_case(model: str, inputs: str, output: str) -> None:
        draft(model, json.loads(Path(inputs).read_text(encoding="utf-8")), Path(output))

    if len(sys.argv) == 4:
        return draft_case(*sys.argv[1:])
    for count, line in enumerate(sys.stdin.buffer):
        case = json.loads(line)
        TRACE, PRIORITY, ORDER = case["trace"], case["priority"], case["order"]
        answer: dict[str, object] = {"ok": True}
        try:
            draft_case(case["model"], case["inputs"], case["output"])
        except Exception:  # noqa: BLE001 - whatever it is, it costs one case
            answer = {"ok": False, "error": traceback.format_exc()}
        # imvar takes sources only from the first case of a process.
        if count == 0:
            _report_modules()
        # The case's folder is about to go.
        PRIORITY = 0
        print(f"\n{json.dumps(answer)}", flush=True)


def _fire(priority: int, **event: object) -> None:
    if priority <= PRIORITY:
        caller = sys._getframe(2)
        place = f"{_from_suite(caller.f_code.co_filename)}:{caller.f_lineno}"
        with open(TRACE, "a", encoding="utf-8") as trace:
            print(json.dumps(_plain({"priority": priority, "at": place, **event})), file=trace)


def _plain(thing: object) -> object:
    """What JSON has no form for, such as NaN or a class of your own, goes as text."""
    if isinstance(thing, dict):
        return {str(key): _plain(item) for key, item in thing.items()}
    if isinstance(thing, list | tuple):
        return [_plain(item) for item in thing]
    is_json = isinstance(thing, str | int | None) or (isinstance(thing, float) and math.isfinite(thing))
    return thing if is_json else str(thing)


def _from_suite(file: str | Path) -> str:
    path = Path(file).absolute()
    return (path.relative_to(SUITE) if path.is_relative_to(SUITE) else path).as_posix()


@atexit.register
def _report_modules() -> None:
    for name, module in list(sys.modules.items()) if PRIORITY else []:
        file = getattr(module, "__file__", None)
        if file and (name.partition(".")[0] not in sys.stdlib_module_names or Path(file).is_relative_to(SUITE)):
            source(file)
