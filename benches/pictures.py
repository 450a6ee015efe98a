"""Times `imvar compare` beside pixelmatch, on two folders of PNGs with the same names and sizes.

Without folders, it draws 60 pairs of 1,024 x 1,024 pixels: a third each the same, edited, and smoothed in another way.

pip install pillow
python benches/pictures.py target/release/imvar [OLD NEW]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from PIL import Image, ImageDraw

SIDE = 1024
PAIRS = 60
ROUNDS = 3
PEER = """
import { readFileSync, readdirSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
const folders = process.argv.slice(2);
for (const name of readdirSync(folders[0])) {
  const [old, fresh] = folders.map((folder) => PNG.sync.read(readFileSync(`${folder}/${name}`)));
  console.log(name, pixelmatch(old.data, fresh.data, null, old.width, old.height));
}
"""


def town(seed: int, houses: int, smoothing: Image.Resampling) -> Image.Image:
    """Drawn at twice the size, and then reduced."""
    random, side = Random(seed), 2 * SIDE
    picture = Image.new("RGB", (side, side), "#f2efe9")
    pen = ImageDraw.Draw(picture)
    for _ in range(30):
        ends = [random.uniform(0, side) for _ in range(4)]
        pen.line(ends, "#999999", 16)
        pen.line(ends, "#ffffff", 12)
        pen.text((ends[0], ends[1]), "Harbour Street", "#222222", font_size=24)
    for _ in range(houses):
        circle = (random.uniform(0, side), random.uniform(0, side), random.uniform(12, 30))
        pen.regular_polygon(circle, 4, random.uniform(0, 90), "#c4b6ab", "#a8998c", 2)
    return picture.resize((SIDE, SIDE), smoothing)


def draw(old: Path, new: Path) -> None:
    usual, other = Image.Resampling.BOX, Image.Resampling.HAMMING
    for folder in (old, new):
        folder.mkdir()
    for seed in range(PAIRS):
        town(seed, 500, usual).save(old / f"{seed}.png")
        town(seed, *[(500, usual), (497, usual), (500, other)][seed % 3]).save(new / f"{seed}.png", compress_level=3)


def cpu_seconds(command: list[str | Path]) -> float:
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    imvar, *given = (Path(word).resolve() for word in sys.argv[1:])
    with tempfile.TemporaryDirectory() as work:
        old, new = given or (Path(work, "old"), Path(work, "new"))
        if not given:
            draw(old, new)
        Path(work, "peer.mjs").write_text(PEER)
        subprocess.run(["npm", "install", "--silent", "--prefix", work, "pixelmatch@8", "pngjs@7"], check=True)
        commands: dict[str, list[str | Path]] = {
            "imvar": [imvar, "compare", old, new],
            "imvar, equal pixels": [imvar, "compare", old, old],
            "pixelmatch": ["node", Path(work, "peer.mjs"), old, new],
        }
        for name, command in commands.items():
            seconds = median(cpu_seconds(command) for _ in range(ROUNDS))
            print(f"{name}: {1000 * seconds / len(list(old.iterdir())):.0f} CPU ms a pair")


if __name__ == "__main__":
    main()
