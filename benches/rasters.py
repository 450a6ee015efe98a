"""Times `imvar compare` beside rasterio with NumPy, on two rasters of 10,000 x 10,000 cells with 200 edited places.

pip install numpy rasterio
python benches/rasters.py target/release/imvar
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import rasterio
from rasterio.features import shapes

SIDE = 10_000
EDITS = 200
ROUNDS = 3
TOLERANCE = 0.05
VERSIONS = ("before.tif", "after.tif")


def write(kind: str) -> None:
    """One edit in each of some squares of a grid, so that no two touch."""
    along = np.arange(SIDE, dtype="float32")
    hills = 40 * np.sin(along / 300)[:, None] + 30 * np.cos(along / 170)[None, :]
    cells = hills.round(2) if kind == "heights" else (hills // 20 + 5).astype("uint8")
    place = {"crs": "EPSG:25832", "transform": rasterio.Affine(1, 0, 500_000, 0, -1, 5_600_000)}
    layout = {"width": SIDE, "height": SIDE, "count": 1, "dtype": cells.dtype, "tiled": True, "compress": "deflate"}
    for version in VERSIONS:
        with rasterio.open(version, "w", **place, **layout) as file:
            file.write(cells, 1)
        for square in np.random.default_rng(1).choice(100 * 100, EDITS, replace=False):
            row, column = (100 * it for it in divmod(square, 100))
            cells[row : row + 30, column : column + 40] += 20


def peer() -> None:
    with rasterio.open(VERSIONS[0]) as before, rasterio.open(VERSIONS[1]) as after:
        changed = np.abs(after.read(1).astype("float32") - before.read(1)) > TOLERANCE
        print(sum(1 for _ in shapes(changed.view("uint8"), mask=changed, transform=before.transform)))


def cost(command: list[str]) -> tuple[float, float, bytes]:
    """CPU seconds, peak MiB, and what it printed."""
    with tempfile.TemporaryFile() as output:
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        output.seek(0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read()


def main(imvar: str) -> None:
    itself = [sys.executable, str(Path(__file__).resolve())]
    commands = {
        "imvar": [str(Path(imvar).resolve()), "compare", *VERSIONS, "--format=json"],
        "rasterio": [*itself, "--peer"],
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for kind in ("heights", "classes"):
            # In a process of its own, as a child's peak memory starts from its parent's.
            subprocess.run([*itself, "--write", kind], check=True)
            for name, command in commands.items():
                seconds, memory, outputs = zip(*(cost(command) for _ in range(ROUNDS)), strict=True)
                found = json.loads(outputs[0])
                # An edit across two classes is two of imvar's patches.
                patches = found if name == "rasterio" else found["cases"][0]["counts"]["added"]
                if patches < EDITS:
                    sys.exit(f"{name} found {patches} of {EDITS} edits")
                print(f"{kind}, {name}: {median(seconds):.2f} s, {median(memory):.0f} MiB")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--peer"]:
            peer()
        case ["--write", kind]:
            write(kind)
        case [imvar]:
            main(imvar)
        case _:
            sys.exit(__doc__)
