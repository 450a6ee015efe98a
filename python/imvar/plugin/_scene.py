"""What a plugin sees. Numbers are unpacked, and NumPy and shapely imported, only once they are asked for."""

from __future__ import annotations

import math
import struct
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

if TYPE_CHECKING:
    import numpy as np
    import shapely
    from numpy.typing import ArrayLike, NDArray

Json = dict[str, Any]
Value = bool | int | float | str | None
Space = Literal["plane", "globe", "voxels", "pixels"]
Role = Literal[
    "outline",
    "hole",
    "line",
    "point",
    "seam",
    "cut-line",
    "notch",
    "grain",
    "fold",
    "inner-line",
    "mark",
    "detail",
    "ground",
]
Shape = TypeVar("Shape", bound="shapely.Geometry")


class Path:
    """Points joined by straight lines. A ring repeats its first point at its end."""

    def __init__(self, sent: Json, packed: memoryview) -> None:
        self._packed = packed[slice(*sent["points"])]
        #: What it is for.
        self.role: Role = sent["role"]
        #: Its name or kind, such as a seam's name. Empty if it has none.
        self.label: str = sent["label"]
        #: The height of each point, if it has heights.
        self.heights: list[float] | None = sent.get("heights")
        #: The measure (M) of each point, if it has measures.
        self.measures: list[float] | None = sent.get("measures")
        #: How many lines and curves the file draws it with.
        self.drawn_segments: int = sent["drawn_segments"]

    @cached_property
    def coordinates(self) -> list[tuple[float, float]]:
        """The x and y of each point. It needs no extra."""
        return list(struct.iter_unpack("<dd", self._packed))

    @property
    def length(self) -> float:
        """Its length in the plane. It needs no extra."""
        return math.fsum(map(math.dist, self.coordinates, self.coordinates[1:]))

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The x and y of each point, as an array of two columns."""
        import numpy as np

        return np.frombuffer(self._packed, "<f8").reshape(-1, 2)

    @cached_property
    def geometry(self) -> shapely.LineString | shapely.Point:
        """Its line or, if it has just one, its point."""
        import shapely

        return shapely.Point(self.points[0]) if len(self.points) == 1 else shapely.LineString(self.points)


class _Described:
    def __init__(self, sent: Json) -> None:
        #: Each key with its value. A key may come more than once, such as a piece's `text`.
        self.all_attributes: list[tuple[str, Value]] = [(key, value) for key, value in sent["attributes"]]

    @cached_property
    def attributes(self) -> dict[str, Value]:
        """The first value of each key. Those of a feature are its fields.

        A piece may have `label` (the name written on it), `quantity` (how many to cut), `material`, `cut_as` (mirrored,
        on the bias or on the fold), `text` (each line written on it), `gap_mm` (a gap in its outline) and `off_page_mm`
        (how far it reaches past the page). A region may have `label` and `segment`.
        """
        return dict(reversed(self.all_attributes))


class _Drawn(_Described):
    def __init__(self, sent: Json, packed: memoryview) -> None:
        super().__init__(sent)
        #: What reports call it.
        self.name: str = sent["name"]
        #: All its paths.
        self.paths: list[Path] = [Path(path, packed) for path in sent["paths"]]

    def paths_of(self, role: Role, label: str | None = None) -> list[Path]:
        """Its paths of one role, or only those of them that have a label, in any letter case."""
        if role not in get_args(Role):
            raise ValueError(f"there is no role {role!r}. The roles are: {', '.join(get_args(Role))}")
        paths = [path for path in self.paths if path.role == role]
        return paths if label is None else [path for path in paths if path.label.casefold() == label.casefold()]


class Leftover(_Drawn):
    """Something that belongs to no object: a line beside the pieces, a caption, a logo."""

    def __init__(self, sent: Json, packed: memoryview) -> None:
        super().__init__(sent, packed)
        #: Whether it is known to be no part of the work.
        self.is_furniture: bool = sent["is_furniture"]


class Object(_Drawn):
    """A pattern piece, a map feature or a region of a scan."""

    def __init__(self, sent: Json, packed: memoryview, index: int, grid: Grid | None) -> None:
        super().__init__(sent, packed)
        self._packed = packed[slice(*sent["runs"])]
        self._grid = grid
        #: Its place in `Scene.objects`.
        self.index = index
        #: Its layer of a map, or its size of a graded pattern. Empty if there is none.
        self.layer: str = sent["layer"]
        #: What is known of it, as a record under `piece` or `region`. A feature has its attributes alone.
        self.facts: Json = sent.get("facts", {})

    @cached_property
    def geometry(self) -> shapely.geometry.base.BaseGeometry:
        """Its outlines with their holes, and any lines and points that are the object itself."""
        import shapely

        rings: list[list[NDArray[np.float64]]] = []
        for path in self.paths:
            if path.role == "outline":
                rings.append([path.points])
            elif path.role == "hole" and rings:
                rings[-1].append(path.points)
        polygons = [shapely.Polygon(outline, holes) for outline, *holes in rings]
        others = [path.geometry for path in self.paths if path.role in ("line", "point")]
        if len(polygons) + len(others) == 1:
            return (polygons or others)[0]
        return shapely.GeometryCollection([*polygons, *others]) if others else shapely.MultiPolygon(polygons)

    @cached_property
    def runs(self) -> NDArray[np.uint32]:
        """Its voxels, as rows of a slice, a row, the first column, and the column after the last."""
        import numpy as np

        return np.frombuffer(self._packed, "<u4").reshape(-1, 4)

    @property
    def voxels(self) -> NDArray[np.int64]:
        """The column, row and slice of each of its voxels, as `Grid.place` takes them."""
        import numpy as np

        slices, rows, starts, ends = self.runs.astype(np.int64).T
        lengths = ends - starts
        columns = np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)
        return np.column_stack([columns, np.repeat(rows, lengths), np.repeat(slices, lengths)])

    def mask(self) -> NDArray[np.bool_]:
        """An array of the whole grid, by slice, row and column, that is true in its voxels."""
        import numpy as np

        if self._grid is None:
            raise ValueError("only a region of a scan has voxels.")
        mask = np.zeros(self._grid.size[::-1], np.bool_)
        for slice_, row, start, end in self.runs.tolist():
            mask[slice_, row, start:end] = True
        return mask


class Grid:
    """The lattice of a scan. Places have x towards the patient's left, y to the back and z to the head."""

    def __init__(self, sent: Json) -> None:
        #: The number of columns, rows and slices.
        self.size: list[int] = sent["size"]
        #: The centre of the first voxel.
        self.origin: list[float] = sent["origin"]
        #: The step from one column, one row and one slice to the next.
        self.steps: list[list[float]] = sent["steps"]
        #: Whether those are in millimetres. If the file gives no spacing, they are in pixels.
        self.is_physical: bool = sent["is_physical"]

    @property
    def spacing(self) -> list[float]:
        """The length of each step."""
        return [math.hypot(*step) for step in self.steps]

    @property
    def voxel_size(self) -> float:
        """The volume of a voxel or, in an image of one slice, the area of a pixel."""
        import numpy as np

        normal = np.cross(self.steps[0], self.steps[1])
        return float(np.linalg.norm(normal) if self.size[2] == 1 else abs(normal @ self.steps[2]))

    def place(self, voxels: ArrayLike) -> NDArray[np.float64]:
        """The x, y and z at a column, row and slice, or at each row of an array of them."""
        import numpy as np

        return np.asarray(np.asarray(voxels) @ self.steps + self.origin, np.float64)


class Scene(_Described):
    """What imvar read from an image."""

    def __init__(self, sent: Json, packed: memoryview) -> None:
        super().__init__(sent)
        self._packed = packed
        self._leftovers: list[Json] = sent["leftovers"]
        #: `plane` is in millimetres, with y upward. `globe` is in degrees of longitude and latitude on WGS 84.
        #: `pixels` counts from a picture's top left corner.
        self.space: Space = sent["space"]
        #: A word for the file's format, which is only good for telling whether two are the same.
        self.format: str = sent["format"]
        #: What is known of it as a whole, as records under `layers`, `map`, `raster` and `scan`.
        self.facts: Json = sent["facts"]
        #: That of a scan.
        self.grid: Grid | None = Grid(sent["grid"]) if sent["grid"] else None
        #: The pieces, features or regions.
        self.objects = [Object(one, packed, index, self.grid) for index, one in enumerate(sent["objects"])]

    @cached_property
    def leftovers(self) -> list[Leftover]:
        """All that the image holds besides its objects."""
        return [Leftover(one, self._packed) for one in self._leftovers]


class Pair:
    """One object in both versions."""

    def __init__(self, sent: Json, index: int, baseline: Scene, candidate: Scene) -> None:
        self._motion: list[float] = sent["motion"]
        self._fit: list[float] = sent["fit"]
        #: Its place in `Comparison.pairs`.
        self.index = index
        #: The object as it was accepted.
        self.baseline: Object = baseline.objects[sent["baseline"]]
        #: The object as it is now, in its own scene's coordinates.
        self.candidate: Object = candidate.objects[sent["candidate"]]

    def motion(self, shape: Shape) -> Shape:
        """Lays a shape of the candidate on the baseline, by a harmless motion: for a piece, a turn and a shift."""
        return _moved(shape, self._motion)

    def fit(self, shape: Shape) -> Shape:
        """Like `motion`, but it also undoes a change that is reported on its own, such as a mirrored piece."""
        return _moved(shape, self._fit)


def _moved(shape: Shape, motion: list[float]) -> Shape:
    import shapely

    return shapely.transform(shape, lambda points: points @ [motion[:2], motion[2:4]] + motion[4:])


class Unpaired:
    """An object that is in one version only. A finding on it is shown in place of "is gone" or "is new"."""

    def __init__(self, alone: Object, status: Literal["removed", "added"]) -> None:
        self.object = alone
        self.status = status


class Comparison:
    """Two versions of a scene, and which object is which."""

    def __init__(self, sent: Json, packed: memoryview) -> None:
        self.baseline = Scene(sent["baseline"], packed)
        self.candidate = Scene(sent["candidate"], packed)
        #: The objects that are in both.
        self.pairs = [Pair(one, index, self.baseline, self.candidate) for index, one in enumerate(sent["pairs"])]
        paired = {one for pair in self.pairs for one in (pair.baseline, pair.candidate)}
        #: Those that are in the baseline only.
        self.removed = [Unpaired(one, "removed") for one in self.baseline.objects if one not in paired]
        #: Those that are in the candidate only.
        self.added = [Unpaired(one, "added") for one in self.candidate.objects if one not in paired]
