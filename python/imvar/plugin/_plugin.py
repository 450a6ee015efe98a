"""A plugin, and its end of the protocol."""

import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from imvar.plugin._metrics import Metric, Metrics
from imvar.plugin._scene import Comparison, Json, Scene, Space

PROTOCOL = 1

Harmless = Literal["shift", "rotation", "order", "start_vertex"]
#: The changes that should leave most numbers as they are.
HARMLESS: tuple[Harmless, ...] = ("shift", "rotation", "order", "start_vertex")

T = TypeVar("T", bool, float, str, list[str], dict[str, float])
#: The protocol's name for each type of setting. A flag is an `int` too, so it comes first.
KINDS: dict[Any, str] = {bool: "flag", int | float: "number", str: "text", list: "list", dict: "numbers"}


class Refusal(Exception):
    """Raise it for a scene or a setting that cannot be used. The case is an error with these words alone."""


class Setting(Generic[T]):
    """A key that a profile may set. `Plugin.setting` makes one."""

    def __init__(self, name: str, default: T, meaning: str) -> None:
        kind = next(kind for types, kind in KINDS.items() if isinstance(default, types))
        self._declared = {"name": name, "kind": kind, "meaning": meaning}
        self._default: T = default
        #: The profile's value, or else the default.
        self.value: T = default

    def _take(self, settings: Json) -> None:
        given = settings.get(self._declared["name"], self._default)
        self.value = [given] if isinstance(self._default, list) and isinstance(given, str) else given


class Plugin:
    """Something that can be measured in an image, and should survive harmless changes to it.

    `spaces` are the kinds of scene that it takes. `imvar plugin check` tests each claim of `unmoved_by`.
    `ignores_unchanged` lets a large map be compared by its edited features alone.
    """

    def __init__(
        self,
        name: str,
        *,
        about: str = "",
        version: str = "",
        spaces: Sequence[Space] = ("plane",),
        unmoved_by: Sequence[Harmless] = (),
        ignores_unchanged: bool = False,
    ) -> None:
        self._said = {"name": name, "about": about, "version": version, "spaces": spaces, "unmoved_by": unmoved_by}
        self._ignores_unchanged = ignores_unchanged
        self._metrics: list[Metric] = []
        self._settings: list[Setting[Any]] = []
        self._calls: dict[str, Callable[[Json, Metrics], None]] = {}

    def metric(self, name: str, label: str, unit: str = "", *, meaning: str = "", of_scene: bool = False) -> Metric:
        """Declares a metric: its key in profiles, what messages call it, and its unit as they write it."""
        self._metrics.append(Metric(name, label, unit, of_scene, meaning))
        return self._metrics[-1]

    def setting(self, name: str, default: T, *, meaning: str = "") -> Setting[T]:
        """Declares a setting, which has the type of its default."""
        self._settings.append(Setting(name, default, meaning))
        return self._settings[-1]

    def configure(self, function: Callable[[], None]) -> Callable[[], None]:
        """Marks the function that looks at the settings before any case, and may raise a `Refusal`."""
        self._take_on("configure", lambda request, out: function())
        return function

    def measure(self, function: Callable[[Scene, Metrics], None]) -> Callable[[Scene, Metrics], None]:
        """Marks the function that measures one image."""
        self._take_on("measure", lambda request, out: function(Scene(request["scene"], request["packed"]), out))
        return function

    def compare(self, function: Callable[[Comparison, Metrics], None]) -> Callable[[Comparison, Metrics], None]:
        """Marks the function that measures between two versions."""
        self._take_on("compare", lambda request, out: function(Comparison(request, request["packed"]), out))
        return function

    def serve(self) -> None:
        """Answers imvar until it hangs up. Whatever is printed meanwhile goes to standard error."""
        if sys.stdin.isatty():
            sys.exit(f"imvar starts this script. Next: imvar plugin check {sys.argv[0]}")
        # imvar has a worker for each core already. This works only if NumPy is yet to be imported.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        sys.stdout.flush()
        answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
        for line in sys.stdin.buffer:
            request = json.loads(line)
            request["packed"] = memoryview(sys.stdin.buffer.read(request.get("bytes", 0)))
            print(self._answer(request), file=answers, flush=True)

    def _take_on(self, call: str, function: Callable[[Json, Metrics], None]) -> None:
        if self._calls.setdefault(call, function) is not function:
            raise ValueError(f"a plugin has one function for `{call}`. Have that one call the other.")

    def _answer(self, request: Json) -> str:
        head = {"id": request["id"], "ok": True}
        try:
            if request["call"] == "describe":
                return json.dumps({**head, "protocol": PROTOCOL, "plugin": self._description()})
            for setting in self._settings:
                setting._take(request["settings"])
            self._calls[request["call"]](request, out := Metrics())
            return json.dumps({**head, "readings": out.readings}, allow_nan=False)
        except Refusal as refusal:
            return json.dumps({**head, "ok": False, "error": str(refusal)})
        except Exception as error:  # noqa: BLE001 - whatever it is, it costs one case
            return json.dumps({**head, "ok": False, "crashed": True, "error": _traceback(error)})

    def _description(self) -> Json:
        if not self._calls.keys() & {"measure", "compare"}:
            raise Refusal("it has no function that is marked with `@plugin.measure` or `@plugin.compare`.")
        return {
            **self._said,
            "metrics": [asdict(metric) for metric in self._metrics],
            "settings": [setting._declared for setting in self._settings],
            "calls": list(self._calls),
            "ignores_unchanged": self._ignores_unchanged,
            "packed": True,
            "files": _own_modules(),
        }


def _own_modules() -> list[str]:
    """The files of all modules but Python's own and the installed ones. An edit to one outdates earlier results."""
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    library = Path(os.__file__).parent
    return sorted(
        file
        for file in filter(None, files)
        if not Path(file).is_relative_to(library) and not {"site-packages", "dist-packages"} & set(Path(file).parts)
    )


def _traceback(error: Exception) -> str:
    """What went wrong, then the way there, without the kit's own frames."""
    kit = Path(__file__).parent
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent != kit]
    lines = [*traceback.format_exception_only(error), *traceback.format_list(frames)]
    if isinstance(error, ModuleNotFoundError) and error.name in ("numpy", "shapely"):
        lines.append("Install imvar with its extra: imvar[plugins]")
    return "".join(lines).rstrip()


def _end_with_parent(parent: int) -> None:
    """A plugin in an endless loop would never see that imvar was killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
