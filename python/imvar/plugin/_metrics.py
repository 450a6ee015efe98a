"""Where a plugin records what it measured."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, SupportsFloat, TypeAlias, TypedDict

from imvar.plugin._scene import Json, Object, Pair, Unpaired, Value

if TYPE_CHECKING:
    from shapely import Point
    from typing_extensions import Unpack

Place: TypeAlias = "Point | Iterable[SupportsFloat] | None"


@dataclass(frozen=True)
class Metric:
    """A number that a plugin records, and that a profile can set limits on. `Plugin.metric` makes one."""

    name: str
    label: str
    unit: str
    of_scene: bool
    meaning: str


class Details(TypedDict, total=False):
    """What a person needs in order to understand a number."""

    #: The worst spot. When comparing, it is in the baseline's coordinates. None or an empty point is no spot.
    at: Place
    #: Where a movement that starts `at` ends.
    to: Place
    #: The part of the object, such as a seam. Each part is judged on its own.
    part: str
    #: What the number means, in the words of the trade.
    words: str
    #: One for each `{}` in the words. A group of cases can then say them once for all.
    terms: Sequence[str]
    #: Further words, which a group can do without.
    aside: str
    #: What kind of change it is, in a word or two.
    kind: str
    #: The baseline's amount that the number is a change of, so that a limit can be a percentage.
    change_from: SupportsFloat
    #: The names of metrics whose findings account for this one.
    explained_by: Sequence[str]
    #: The name of the value that changed.
    field: str
    #: That value in both versions.
    old_and_new: tuple[Value, Value]
    #: Which way a line moved.
    direction: Literal["in", "out", "both"]
    #: The layer that a total is about.
    layer: str
    #: The other objects that take part.
    members: Sequence[str]


class Metrics:
    """What one call has recorded."""

    def __init__(self) -> None:
        #: As they are sent to imvar.
        self.readings: list[Json] = []

    def record(
        self, subject: Object | Pair | Unpaired, metric: Metric, value: SupportsFloat, **details: "Unpack[Details]"
    ) -> None:
        """Records a metric of an object when measuring, or of a pair or an unpaired object when comparing."""
        if isinstance(subject, Unpaired):
            self._enter({subject.status: subject.object.index}, metric, value, details)
        else:
            self._enter({"pair" if isinstance(subject, Pair) else "object": subject.index}, metric, value, details)

    def total(self, metric: Metric, value: SupportsFloat, **details: "Unpack[Details]") -> None:
        """Records a metric of the whole scene."""
        self._enter({}, metric, value, details)

    def _enter(self, subject: Json, metric: Metric, value: SupportsFloat, details: Details) -> None:
        if unknown := details.keys() - Details.__optional_keys__:
            known = ", ".join(Details.__annotations__)
            raise TypeError(f"a reading has no {min(unknown)!r}. It may have: {known}")
        reading: Json = {key: detail for key, detail in details.items() if detail is not None}
        if "change_from" in reading:
            reading["change_from"] = _number(reading["change_from"])
        for key in reading.keys() & {"at", "to"}:
            reading[key] = _coordinates(reading[key]) or None
        self.readings.append({**reading, **subject, "metric": metric.name, "value": _number(value)})


def _coordinates(place: Place) -> list[float | None]:
    """An empty shape, such as the centroid of nothing, has none."""
    if place is None or getattr(place, "is_empty", False):
        return []
    return [_number(number) for number in (place if isinstance(place, Iterable) else place.coords[0])]


def _number(value: SupportsFloat) -> float | None:
    """JSON has no NaN. imvar takes null for it, and makes the case an error."""
    return number if math.isfinite(number := float(value)) else None
