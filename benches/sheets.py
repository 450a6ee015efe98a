"""Draws sloppy sheets whose pieces are known, and counts those that `imvar measure` reads right.

    python3 benches/sheets.py target/release/imvar --seeds 1000:1500 --through svg pdf gs outlines

A sheet is right if it has just the pieces that were drawn, each in each size with its area within 1% and with its name.
`pdf` needs rsvg-convert, `gs` also Ghostscript, and `outlines`, which loses all text, also pdftocairo.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, product
from pathlib import Path
from random import Random

Line = list[complex]
"""Points in millimetres."""

CELL_MM = 620
AREA_ERROR = 0.01
NAMES = ["Front", "Back", "Sleeve", "Yoke", "Side panel", "Pocket", "Hood", "Belly", "Ear", "Vorderteil", "Devant"]
REMARKS = ["1 cm seam allowance included", "Lengthen or shorten here", "Gather between the notches"]
TITLES = [["Harbour Patterns", "No. 12", "For personal use only"], ["Linden", "Summer top", "by Ada Fox", "Model 4"]]
SIZES = [
    ["32", "34", "36", "38", "40", "42", "44", "46", "48", "50"],
    ["XXS", "XS", "S", "M", "L", "XL", "2XL", "3XL", "4XL", "5XL"],
    ["NB", "0-3m", "3-6m", "6-9m", "9-12m", "12-18m", "2y", "3y", "4y", "5y"],
]
LAYER_NAMES = ["{}", "Size {}", "SIZE_{}", "Gr. {}"]
COLOURS = ["#c00", "#080", "#00c", "#c80", "#808", "#088", "#666", "#f6a", "#6a0", "#06f"]
DASHES = ["6 2", "2 2", "10 2 2 2", "12 4", "1 3", "8 2 1 2 1 2", "4 4", "16 2", "3 1", "none"]


def pen(colour: str = "#000", dashes: str = "none", width: float = 0.5) -> str:
    return f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'


def unit(vector: complex) -> complex:
    return vector / abs(vector)


def ring(edges: list[Line]) -> Line:
    return [point for edge in edges for point in edge[:-1]] + edges[0][:1]


def area(edges: list[Line]) -> float:
    return abs(sum((a.conjugate() * b).imag for a, b in pairwise(ring(edges)))) / 2


def curve(start: complex, end: complex, bow: float) -> Line:
    """A parabola that leaves its chord by a share of the chord's length."""
    steps = 16 if bow else 1
    return [start + (end - start) * (t + 4j * bow * t * (1 - t)) for t in (n / steps for n in range(steps + 1))]


def offset(edges: list[Line], widths: list[float]) -> list[Line]:
    """The edges, each moved outward by its width, and drawn on or cut back to meet the next."""
    moved = []
    for edge, width in zip(edges, widths, strict=True):
        around = [edge[0], *edge, edge[-1]]
        moved.append([at - 1j * width * unit(around[n + 2] - around[n]) for n, at in enumerate(edge)])
    for edge, after in zip(moved, moved[1:] + moved[:1], strict=True):
        out, on = unit(edge[-1] - edge[-2]), unit(after[1] - after[0])
        turn = (out.conjugate() * on).imag
        reach = ((after[0] - edge[-1]).conjugate() * on).imag / turn if abs(turn) > 0.3 else 0
        edge[-1] = after[0] = edge[-1] + out * reach
    return moved


def stretched(line: Line, before: float, after: float) -> Line:
    """With each end drawn on, or cut back, by so much."""
    for reach in (before, after):
        while len(line) > 2 and abs(line[1] - line[0]) <= -reach:
            reach, line = reach + abs(line[1] - line[0]), line[1:]
        line = [line[0] + unit(line[0] - line[1]) * reach, *line[1:]][::-1]
    return line


@dataclass
class Shape:
    """A piece whose last edge is straight and upright, as a fold is. Its corners run anticlockwise from the origin."""

    corners: list[complex]
    bows: list[float]

    @staticmethod
    def drawn(random: Random) -> "Shape":
        width, height = random.uniform(130, 280), random.uniform(220, 400)
        outlines = [
            [0, 0.9, 1 + 0.6j, 0.8 + 0.9j, 0.35 + 1j, 0.85j],
            [0, 1, 0.7 + 1j, 0.95j],
            [0, 0.93, 1 + 0.05j, 1 + 0.7j, 0.5 + 1j, 0.8j],
            [0, 1, 1 + 1j, 1j],
        ]
        corners = [complex(it.real * width, it.imag * height) for it in map(complex, random.choice(outlines))]
        is_curved = [abs(b - a) > 60 and random.random() < 0.5 for a, b in pairwise(corners)]
        return Shape(corners, [random.uniform(-0.07, 0.07) if it else 0 for it in is_curved] + [0])

    def edges(self, at: complex, growth: complex = 0, only: int | None = None) -> list[Line]:
        """`growth` is the shares by which it is wider and longer. With `only`, that edge alone moves."""
        corners = [it + complex(it.real * growth.real, it.imag * growth.imag) for it in self.corners]
        if only is not None:
            corners = self.corners[:]
            for own, other in ((only, only - 1), (only + 1, (only + 2) % len(corners))):
                corners[own] += (self.corners[own] - self.corners[other]) * growth.real
        sides = zip(corners, corners[1:] + corners[:1], self.bows, strict=True)
        return [curve(at + start, at + end, bow) for start, end, bow in sides]


@dataclass
class Size:
    name: str
    style: str
    layer: str
    has_own_pen: bool


@dataclass
class Sheet:
    """What is drawn, and the name, size and area of each piece in it."""

    random: Random
    layers: dict[str, list[str]] = field(default_factory=dict)
    pieces: list[tuple[str, str, float]] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)

    def choose(self, *traits: str) -> str:
        trait = self.random.choice(traits)
        self.traits.add(trait)
        return trait

    def line(self, points: Line, style: str, layer: str = "") -> None:
        path = " ".join(f"{it.real:.3f},{it.imag:.3f}" for it in points)
        self.layers.setdefault(layer, []).append(f'<polyline points="{path}" {style}/>')

    def text(self, words: str, at: complex, size: float) -> None:
        place = f'x="{at.real:.1f}" y="{at.imag:.1f}" font-size="{size}" font-family="sans-serif"'
        self.layers.setdefault("", []).append(f"<text {place}>{words}</text>")

    def box(self, at: complex, size: complex, style: str, radius: float = 0) -> None:
        place = f'x="{at.real}" y="{at.imag}" width="{size.real}" height="{size.imag}" rx="{radius}"'
        self.layers.setdefault("", []).append(f"<rect {place} {style}/>")

    def outline(self, edges: list[Line], hand: str, style: str, layer: str = "") -> None:
        whole = ring(edges)[:-1] + edges[-1][-1:]
        if hand == "one stroke":
            self.line(whole, style, layer)
        elif hand == "plotted dashes" and 'dasharray="none"' in style:
            steps = [
                a + (b - a) * n / count
                for a, b in pairwise(whole)
                if (count := math.ceil(abs(b - a)))
                for n in range(count)
            ]
            for start in range(0, len(steps) - 2, 8):
                self.line(steps[start : start + 7], style, layer)
        else:
            least, most = {"gaps": (-1.5, 0), "overshoots": (0, 8), "gaps and overshoots": (-1.5, 4)}.get(hand, (0, 0))
            for edge in self.random.sample(edges, len(edges)):
                line = stretched(edge, self.random.uniform(least, most), self.random.uniform(least, most))
                self.line(line[:: self.random.choice([1, -1])], style, layer)

    def arrow(self, start: complex, end: complex, style: str) -> None:
        self.line([start, end], style)
        for tip, way in ((start, unit(start - end)), (end, unit(end - start))):
            self.line([tip - way * (6 + 2.5j), tip, tip - way * (6 - 2.5j)], style)

    def marks(self, name: str, at: complex, edges: list[Line]) -> None:
        """A title and a grainline, and perhaps a remark, a dart, notches and a line across."""
        random = self.random
        self.text(name, at + 35 + 95j, 11)
        self.text(random.choice(["Cut 2", "Cut 1 on fold", "2x zuschneiden"]), at + 35 + 108j, 6)
        self.arrow(at + 25 + 45j, at + 25 + 150j, pen())
        if random.random() < 0.3:
            self.text(random.choice(REMARKS), at + 32 + 135j, random.choice([4, 12]))
        if random.random() < 0.3:
            self.line([at + 60 + 35j, at + 66 + 55j, at + 60 + 75j, at + 54 + 55j, at + 60 + 35j], pen())
        for edge in random.sample(edges, min(len(edges), random.randrange(3))):
            middle = (edge[len(edge) // 2 - 1] + edge[len(edge) // 2]) / 2
            self.line([middle, middle + 5j * unit(edge[-1] - edge[0])], pen())
        if edges and random.random() < 0.3:
            side = max(edges[:-1], key=lambda edge: abs((edge[-1] - edge[0]).imag))
            middle = (side[len(side) // 2 - 1] + side[len(side) // 2]) / 2
            self.line([complex(at.real, middle.imag), middle], pen())

    def single(self, name: str, at: complex, hand: str) -> None:
        edges = Shape.drawn(self.random).edges(at)
        kind = self.choose(
            "bare", "dashed", "dashed cut line", "dashed seam line", "two solid lines", "open fold", "twins"
        )
        self.pieces.append((name, "", area(edges)))
        self.marks(name, at, edges)
        if kind == "open fold":
            self.outline(edges[:-1], hand, pen())
            self.line(stretched(edges[-1], *[self.random.uniform(0, 15)] * 2), pen(dashes="8 3"))
            return
        self.outline(edges, hand, pen(dashes="4 2" if kind in ("dashed", "dashed seam line") else "none"))
        if kind == "twins":
            twin = Shape.drawn(self.random)
            twin.corners = [
                complex(it.real, it.imag * (edges[-1][0] - at).imag / twin.corners[-1].imag) for it in twin.corners
            ]
            mirrored = [[2 * at.real - it.conjugate() for it in edge] for edge in twin.edges(at)]
            self.outline(mirrored[:-1], hand, pen())
            self.marks(f"{name} facing", at - 115, [])
            self.pieces.append((f"{name} facing", "", area(mirrored)))
        elif kind not in ("bare", "dashed"):
            width = self.random.choice([10, 15])
            cut_line = offset(edges, [width] * len(edges))
            self.outline(cut_line, hand, pen(dashes="4 2" if kind == "dashed cut line" else "none"))
        elif self.random.random() < 0.4:
            self.traits.add("dimension")
            ends, style = edges[-1], pen(width=self.random.choice([0.2, 0.5]))
            for end in ends:
                self.line([end, end - 33], style)
            self.arrow(ends[0] - 30, ends[1] - 30, style)
            self.text(f"{abs(ends[1] - ends[0]):.0f} mm", (ends[0] + ends[1]) / 2 - 48, 4)

    def sizes(self, key_at: complex) -> list[Size]:
        """The sizes of a nest, the smallest first. Draws what names them."""
        random = self.random
        told_by = self.choose("layers", "colours", "dashes", "colours and dashes", "recurring dashes", "nesting")
        can_be_named = told_by not in ("recurring dashes", "nesting")
        is_named = told_by == "layers" or (can_be_named and self.choose("legend", "no legend") == "legend")
        count = random.choice([2, 3, 5, 7, 10] if is_named else [3, 4, 5, 7, 10])
        names, layer = random.choice(SIZES)[:count], random.choice(LAYER_NAMES) if told_by == "layers" else ""
        pens = {
            "colours": [pen(it) for it in COLOURS],
            "dashes": [pen(dashes=it) for it in DASHES[-count:]],
            "colours and dashes": [pen(COLOURS[n % 3], DASHES[n // 3 - 1]) for n in range(count)],
            "recurring dashes": [pen(dashes=DASHES[n % 3 - 1]) for n in range(count)],
        }
        styles = pens.get(told_by) or random.choice([[pen()] * count, *[pens["dashes"]] * is_named])
        if is_named and told_by != "layers":
            for row, (name, style) in enumerate(zip(names, styles, strict=False)):
                self.line([key_at + 10 + 10j * (row + 1), key_at + 45 + 10j * (row + 1)], style)
                self.text(name, key_at + 50 + 2j + 10j * (row + 1), 6)
            if random.random() < 0.5:
                self.box(key_at, 90 + 10j * (count + 1), pen())
        elif not is_named and self.choose("listed sizes", "unnamed sizes") == "listed sizes":
            self.text("Sizes " + ", ".join(names), key_at, 8)
        elif not is_named:
            names = [f"#{number + 1}" for number in range(count)]
        return [Size(name, style, layer.format(name), can_be_named) for name, style in zip(names, styles, strict=False)]

    def nest(self, name: str, at: complex, hand: str, sizes: list[Size]) -> None:
        random, shape, last = self.random, Shape.drawn(self.random), len(sizes) - 1
        step = complex(random.uniform(0.02, 0.07), random.uniform(0.01, 0.04)) * min(1, 5 / len(sizes))
        kinds = [
            "whole sizes",
            "sizes around a middle",
            "sizes open on the fold",
            "sizes with seam lines",
            "sizes in part",
        ]
        # Where sizes have the same pen, only whole strokes tell which edge is of which size.
        kind, hand = (self.choose(*kinds), hand) if sizes[0].has_own_pen else (self.choose(*kinds[:3]), "one stroke")
        has_notches, has_numbers = random.random() < 0.5, random.random() < 0.3 and "#" not in sizes[0].name
        self.marks(name, at, [])
        if kind == "sizes in part":
            shape.bows[0] = shape.bows[2] = 0
        for number, size in enumerate(sizes):
            growth = step * number
            edges = own = shape.edges(at - (90 * growth.real + 150j * growth.imag) * (kind == kinds[1]), growth)
            if kind == "sizes in part":
                edges = shape.edges(at, step * (number - last) / 2, only=1)
                own = edges if number == last else edges[1:2]
            elif kind == "sizes open on the fold" and number < last:
                own = edges[:-1]
            elif kind == "sizes with seam lines":
                self.outline(offset(edges, [10] * len(edges)), hand, size.style, size.layer)
            self.pieces.append((name, size.name, area(edges)))
            self.outline(own, hand, size.style, size.layer)
            middle = (edges[1][len(edges[1]) // 2 - 1] + edges[1][len(edges[1]) // 2]) / 2
            if has_notches:
                solid = size.style.split(" stroke-dasharray")[0]
                self.line([middle, middle + 5j * unit(edges[1][-1] - edges[1][0])], solid, size.layer)
            if has_numbers:
                self.text(size.name, middle + 8j + 4j * number, 3)

    def chart(self, at: complex) -> None:
        """A table of body measurements, drawn as lines or cell by cell."""
        rows = [["Size", "S", "M", "L"], ["Bust", "84", "92", "100"], ["Waist", "66", "74", "82"]]
        as_cells = self.random.random() < 0.5
        for row, cells in enumerate(rows):
            for column, words in enumerate(cells):
                self.text(words, at + 3 + 10j + 35 * column + 15j * row, 6)
                if as_cells:
                    self.box(at + 35 * column + 15j * row, 35 + 15j, pen())
        for line in range(5 * (not as_cells)):
            self.line([at + 35 * line, at + 35 * line + 45j], pen())
            self.line([at + 15j * min(line, 3), at + 140 + 15j * min(line, 3)], pen())

    def tiles(self) -> None:
        """The pages of the print-at-home version, as a sheet for a copy shop shows them."""
        style, as_frames = pen("#aaa", width=0.3), self.random.random() < 0.5
        for column, row in product(range(7), range(5)):
            corner = 20 + 20j + 190 * column + 270j * row
            self.text(f"{'ABCDE'[row]}{column + 1}", corner + 80 + 150j, 30)
            if as_frames:
                self.box(corner, 190 + 270j, style)
        for line in range(8 * (not as_frames)):
            self.line([20 + 20j + 190 * line, 20 + 1370j + 190 * line], style)
            if line < 6:
                self.line([20 + 20j + 270j * line, 1350 + 20j + 270j * line], style)

    def draw(self) -> str:
        random = self.random
        names = random.sample(NAMES, random.randint(1, 4))
        places = [
            (name, complex(340 + CELL_MM * (n % 2) * 1.2, 220 + CELL_MM * (n // 2))) for n, name in enumerate(names)
        ]
        hands = ["one stroke", "edge by edge", "gaps", "overshoots", "gaps and overshoots"]
        if self.choose("one size", "nest") == "nest":
            hand, sizes = self.choose(*hands, "one stroke"), self.sizes(700 + 30j)
            for name, at in places:
                if name == "Pocket" and len(places) > 1:
                    self.single(name, at, hand)
                else:
                    self.nest(name, at, hand, sizes)
        else:
            hand = self.choose(*hands, "plotted dashes")
            for name, at in places:
                self.single(name, at, hand)
        if self.choose("title box", "no title box") == "title box":
            self.box(40 + 40j, 190 + 100j, pen(width=random.choice([0.5, 1])), random.choice([0, 8]))
            for row, words in enumerate(random.choice(TITLES)):
                self.text(words, 55 + 65j + 16j * row, 8 if row else 14)
        if self.choose("test square", "no test square") == "test square":
            self.box(300 + 40j, 100 + 100j, pen())
            self.text(random.choice(["Test square", "10 cm x 10 cm", "Kontrollquadrat"]), 310 + 90j, 6)
        if self.choose("size chart", "no size chart", "no size chart") == "size chart":
            self.chart(1100 + 50j)
        around = self.choose("frame", "tiles", "no frame", "no frame")
        if around == "frame":
            self.box(15 + 15j, 1470 + 1370j, pen())
        elif around == "tiles":
            self.tiles()
        named = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" inkscape:groupmode="layer" inkscape:label'
        groups = [f'<g {named}="{name or "Marks"}">{"".join(parts)}</g>' for name, parts in self.layers.items()]
        page = 'xmlns="http://www.w3.org/2000/svg" width="1500mm" height="1400mm" viewBox="0 0 1500 1400"'
        return f"<svg {page}>{''.join(groups)}</svg>"


def convert(svg: Path, way: str) -> Path:
    pdf, again, outlines = (svg.with_suffix(it) for it in (".pdf", ".gs.pdf", ".outlines.svg"))
    to_pdf = ["rsvg-convert", "--format=pdf", f"--output={pdf}", str(svg)]
    result, commands = {
        "svg": (svg, []),
        "pdf": (pdf, [to_pdf]),
        "gs": (again, [to_pdf, ["gs", "-q", "-sDEVICE=pdfwrite", "-o", str(again), str(pdf)]]),
        "outlines": (outlines, [to_pdf, ["pdftocairo", "-svg", str(pdf), str(outlines)]]),
    }[way]
    for command in commands:
        subprocess.run(command, check=True)
    return result


def fault(sheet: Sheet, found: list[tuple[str, float]], has_text: bool) -> str | None:
    if len(found) != len(sheet.pieces):
        return f"{len(found)} pieces, not {len(sheet.pieces)}"
    for name, size, wanted in sheet.pieces:
        called = f"{name}, size {size}" if size else name
        alike = [it for it in found if abs(it[1] / wanted - 1) <= AREA_ERROR and (it[0] == called or not has_text)]
        if not alike:
            return f"no {called} of {wanted:.0f} mm²"
        found.remove(min(alike, key=lambda it: abs(it[1] - wanted)))
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("imvar")
    parser.add_argument("--seeds", default="0:200", help="FIRST:END")
    parser.add_argument("--through", nargs="+", default=["svg"], choices=["svg", "pdf", "gs", "outlines"])
    parser.add_argument("--floor", type=float, default=0.98, help="exit 1 if a smaller share is right")
    parser.add_argument("--keep", type=Path, help="a folder to leave the sheets in")
    options = parser.parse_args()
    right, tried = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(*map(int, options.seeds.split(":"))):
            sheet, svg = Sheet(Random(seed)), Path(options.keep or folder, f"{seed}.svg")
            svg.write_text(sheet.draw(), encoding="utf-8")
            # The converters drop layers, so sizes that only those tell apart stay in SVG.
            for way in ["svg"] if "layers" in sheet.traits else [options.through[seed % len(options.through)]]:
                command = [options.imvar, "measure", str(convert(svg, way)), "--format", "json"]
                file = json.loads(subprocess.run(command, check=False, capture_output=True).stdout)["files"][0]
                found = [(it["name"], it["metrics"]["area_mm2"]) for it in file.get("objects") or []]
                problem = fault(sheet, found, has_text=way != "outlines")
                tried[way] += 1
                right[way] += problem is None
                if problem:
                    traits = ", ".join(sorted(it for it in sheet.traits if not it.startswith("no ")))
                    print(f"seed {seed} as {way}: {problem} ({traits})")
    print("; ".join(f"{way} {right[way]} of {count}" for way, count in tried.items()))
    return int(right.total() < options.floor * tried.total())


if __name__ == "__main__":
    sys.exit(main())
