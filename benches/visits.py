"""Times `imvar compare --profile medical-followup` beside SimpleITK's rigid registration, on two visits with scans.

pip install numpy SimpleITK
python benches/visits.py target/release/imvar
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import SimpleITK as sitk

ROUNDS = 5
TURN_DEG = 11.0
SHIFT_MM = (14.0, -9.0, 20.0)
# Each is a centre, three radii, a value in the scan and a label in the mask.
TISSUES = [
    ((0, 0, 0), (150, 105, 400), 80, 0),
    ((0, 70, 0), (18, 15, 400), 220, 0),
    ((-55, -10, 25), (60, 55, 50), 115, 0),
    ((85, 20, 35), (25, 35, 40), 130, 0),
    ((-55, 35, -60), (22, 20, 35), 150, 0),
    ((60, 35, -50), (22, 20, 35), 150, 0),
    ((-70, -20, 30), (9, 9, 9), 180, 1),
    ((30, -50, -20), (7, 7, 7), 180, 1),
]
# For a small and a large pair: the size and the spacing of each visit.
GRIDS = {
    "192 × 192 × 72": [((192, 192, 72), (2.0, 2.0, 4.0)), ((200, 200, 64), (1.9, 1.9, 4.5))],
    "512 × 512 × 150": [((512, 512, 150), (0.75, 0.75, 2.0)), ((512, 512, 120), (0.8, 0.8, 2.5))],
}


def write(grids: str) -> None:
    Path("scans").mkdir(exist_ok=True)
    for visit, (size, spacing) in enumerate(GRIDS[grids]):
        origin = [-count * step / 2 for count, step in zip(size, spacing, strict=True)]
        x, y, z = (origin[n] + spacing[n] * np.arange(size[n], dtype="f4") - visit * SHIFT_MM[n] for n in range(3))
        turn = np.radians(visit * TURN_DEG)
        x, y, z = x[None, None, :], y[None, :, None], z[:, None, None]
        in_body = (np.cos(turn) * x + np.sin(turn) * y, np.cos(turn) * y - np.sin(turn) * x, z)
        scan, mask = np.zeros(size[::-1], "i2"), np.zeros(size[::-1], "u1")
        for centre, radii, value, label in TISSUES:
            inside = (
                sum(((at - middle) / radius) ** 2 for at, middle, radius in zip(in_body, centre, radii, strict=True))
                <= 1
            )
            scan[inside], mask[inside] = value, label
        scan += np.random.default_rng(visit).integers(-10, 11, scan.shape, "i2")
        for voxels, name in ((mask, f"{visit}.nii.gz"), (scan, f"scans/{visit}.nii.gz")):
            image = sitk.GetImageFromArray(voxels)
            image.SetOrigin(origin)
            image.SetSpacing(spacing)
            sitk.WriteImage(image, name)


def peer() -> None:
    """Prints the turn, and the CPU time of reading the scans and registering them, without Python's start."""
    start = time.process_time()
    fixed, moving = (sitk.ReadImage(f"scans/{visit}.nii.gz", sitk.sitkFloat32) for visit in range(2))
    shrunk = [sitk.BinShrink(scan, [max(1, round(3 / step)) for step in scan.GetSpacing()]) for scan in (fixed, moving)]
    method = sitk.ImageRegistrationMethod()
    method.SetMetricAsCorrelation()
    method.SetMetricSamplingStrategy(method.RANDOM)
    method.SetMetricSamplingPercentagePerLevel([0.2, 0.1, 0.02], 1)
    method.SetOptimizerAsRegularStepGradientDescent(4.0, 0.01, 100, gradientMagnitudeTolerance=1e-8)
    method.SetOptimizerScalesFromPhysicalShift()
    method.SetShrinkFactorsPerLevel([4, 2, 1])
    method.SetSmoothingSigmasPerLevel([6, 3, 0])
    motion = sitk.Euler3DTransform(sitk.CenteredTransformInitializer(*shrunk, sitk.Euler3DTransform()))
    method.SetInitialTransform(motion, inPlace=True)
    method.Execute(*shrunk)
    print(json.dumps({"turn_deg": np.degrees(motion.GetAngleZ()), "seconds": time.process_time() - start}))


def cost(command: list[str]) -> tuple[float, bytes]:
    """CPU seconds, and what it printed."""
    with tempfile.TemporaryFile() as output:
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        output.seek(0)
        return usage.ru_utime + usage.ru_stime, output.read()


def main(imvar: str) -> None:
    itself = [sys.executable, str(Path(__file__).resolve())]
    ours = [str(Path(imvar).resolve()), "compare", "0.nii.gz", "1.nii.gz", "--all", "--format=json"]
    ours += ["--profile=medical-followup", "--set=reader.image=scans/{name}.nii.gz"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for grids in GRIDS:
            write(grids)
            seconds, outputs = zip(*(cost(ours) for _ in range(ROUNDS)), strict=True)
            peers = [json.loads(cost([*itself, "--peer"])[1]) for _ in range(ROUNDS)]
            turns = json.loads(outputs[0])["cases"][0]["metrics"]["pose_turn_deg"], peers[0]["turn_deg"]
            if any(abs(turn - TURN_DEG) > 1 for turn in turns):
                sys.exit(f"imvar and SimpleITK found turns of {turns}, and not {TURN_DEG}")
            print(f"{grids}: imvar {median(seconds):.2f} s, SimpleITK {median(run['seconds'] for run in peers):.2f} s")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--peer"]:
            peer()
        case [imvar]:
            main(imvar)
        case _:
            sys.exit(__doc__)
