"""Renders patterns as a printer and a scanner would, and counts the wrong verdicts against their vector files.

Each rendering must pass, and must need review once a notch of 5 mm is drawn into it. A PDF is drawn by Poppler, MuPDF
or Ghostscript, and an SVG by librsvg. The same seed gives the same files, which are kept in the folder.

pip install numpy pillow
python benches/renderings.py target/release/imvar FOLDER --seed 1 --count 44 PATTERN...
"""

import argparse
import io
import math
import subprocess
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

Image.MAX_IMAGE_PIXELS = None
MM_PER_INCH = 25.4
RESOLUTIONS = (100, 120, 150, 200, 300)
FINISHES = ("grey.png", "bilevel.png", "fax.tif", "lossy.jpg", "scan.jpg", "grey.pdf")
RENDERERS = {
    "cairo": "pdftocairo -png -gray -singlefile -r {dpi} {file} -",
    "splash": "pdftoppm -gray -r {dpi} {file}",
    "mupdf": "mutool draw -q -c gray -F pgm -r {dpi} -o - {file}",
    "gs": "gs -q -sDEVICE=pgmraw -dTextAlphaBits=4 -dGraphicsAlphaBits=4 -r{dpi} -o - {file}",
    "rsvg": "rsvg-convert -b white -d {dpi} -p {dpi} {file}",
}


def render(pattern: Path, renderer: str, dpi: int) -> Image.Image:
    words = [word.format(dpi=dpi, file=pattern) for word in RENDERERS[renderer].split()]
    return Image.open(io.BytesIO(subprocess.run(words, capture_output=True, check=True).stdout)).convert("L")


def with_a_notch(sheet: Image.Image, dpi: int, random: Random) -> Image.Image:
    """It starts on ink, and ends where the paper is bare for 3 mm all round."""
    greys, per_mm = np.asarray(sheet), dpi / MM_PER_INCH
    inked, clear = np.flatnonzero(greys < 100), round(3 * per_mm)
    while True:
        (y, x), turn = divmod(int(inked[random.randrange(len(inked))]), sheet.width), random.uniform(0, math.tau)
        column, row = round(x + 5 * per_mm * math.cos(turn)), round(y + 5 * per_mm * math.sin(turn))
        around = greys[max(row - clear, 0) : row + clear, max(column - clear, 0) : column + clear]
        if around.shape == (2 * clear, 2 * clear) and around.min() > 250:
            notched = sheet.copy()
            ImageDraw.Draw(notched).line([x, y, column, row], 0, round(0.4 * per_mm))
            return notched


def scanned(sheet: Image.Image, random: Random) -> Image.Image:
    """Turned, up to 0.5% off its scale, blurred, and on grainy paper that is darker to one side."""
    size = 1 + random.uniform(-0.005, 0.005)
    sheet = sheet.resize((round(size * sheet.width), round(size * sheet.height)), Image.Resampling.BILINEAR)
    sheet = sheet.rotate(random.uniform(-2, 2), Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    greys = np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.6)), np.float32)
    grain = np.random.default_rng(random.getrandbits(32)).standard_normal(greys.shape, np.float32)
    paper = np.linspace(0.85, 0.95, sheet.width, dtype=np.float32)
    return Image.fromarray((greys * paper + 3 * grain).clip(0, 255).astype(np.uint8))


def save(sheet: Image.Image, dpi: int, path: Path, random: Random) -> None:
    if path.name.endswith(("bilevel.png", "fax.tif")):
        sheet = sheet.point([0] * 200 + [255] * 56, "1")
    elif path.name.endswith("scan.jpg"):
        sheet = scanned(sheet, random)
    sheet.save(path, dpi=(dpi, dpi), compression="group4", compress_level=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("imvar", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=44)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    alarms = misses = 0
    for number in range(args.count):
        random, pattern = Random(f"{args.seed} {number}"), args.patterns[number % len(args.patterns)]
        renderer = random.choice([name for name in RENDERERS if (name == "rsvg") == (pattern.suffix == ".svg")])
        dpi, finish = random.choice(RESOLUTIONS), random.choice(FINISHES)
        name = f"{args.seed}-{number}.{pattern.name}.{renderer}.{dpi}.{finish}"
        same, notched = args.folder / name, args.folder / f"notched-{name}"
        if not notched.exists():
            sheet = render(pattern, renderer, dpi)
            save(sheet, dpi, same, random)
            save(with_a_notch(sheet, dpi, random), dpi, notched, random)
        for candidate, right in ((same, 0), (notched, 1)):
            words = [args.imvar, "compare", pattern, candidate, "--profile=garment"]
            code = subprocess.run(words, capture_output=True, check=False).returncode
            if code != right:
                print(f"{candidate}: exit {code}", flush=True)
                alarms, misses = alarms + 1 - right, misses + right
    print(f"{alarms} of {args.count} false alarms, {misses} of {args.count} new notches missed")


if __name__ == "__main__":
    main()
