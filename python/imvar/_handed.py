"""A suite whose images are made by tests."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile

from imvar._command import Command, Error, StrPath
from imvar._decode import arguments
from imvar._judge import ask
from imvar.results import Case, Results

SUITE_FILE = """\
# pytest hands this suite its images. Commit this file, cases/ and baselines/.
# profile = "profile.toml"

[generator]
command = ["imvar", "copy-handed-image", "{{inputs}}", "{{output}}"]
extension = "{extension}"
"""

#: Endings that say only how a file is packed, so that the one before them counts too.
PACKINGS = (".gz", ".zip")


def content_and_extension(image: StrPath | bytes, extension: str | None) -> tuple[bytes, str]:
    """The bytes of an image, and the ending of its type without the first dot."""
    if isinstance(image, bytes) or (isinstance(image, str) and extension):
        if not extension:
            raise ValueError('the content of an image needs its type, such as extension="svg".')
        return image if isinstance(image, bytes) else image.encode(), extension.lower().lstrip(".")
    if not os.path.isfile(image):
        raise ValueError(f'there is no file {str(image)[:200]!r}. To hand over content, give extension="svg".')
    endings = [ending.lower() for ending in Path(image).suffixes]
    own = "".join(endings[-2:] if endings and endings[-1] in PACKINGS else endings[-1:])
    if not (extension or own):
        raise ValueError(f'the name {Path(image).name!r} tells no type. Give one, such as extension="svg".')
    ask({"check": os.path.abspath(image)})
    return Path(image).read_bytes(), (extension or own).lower().lstrip(".")


@dataclass(frozen=True)
class HandedSuite:
    """The suite of one type of file. Its folder is named for that."""

    folder: Path

    def judge(self, module: str, test: str, content: bytes) -> Case:
        """Leaves an image for the generator, adds its case if need be, and judges it. It stores no result."""
        case = f"{PurePosixPath(module).stem}/{' '.join(test.split())}"
        image = self._image(case)
        image.parent.mkdir(parents=True, exist_ok=True)
        image.write_bytes(content)
        if not (self.folder / "imvar.toml").exists():
            # Another process may be reading it at this moment.
            with NamedTemporaryFile("wb", dir=image.parent, delete=False) as staged:
                staged.write(SUITE_FILE.format(extension=self.folder.name).encode())
            Path(staged.name).chmod(image.stat().st_mode)
            Path(staged.name).replace(self.folder / "imvar.toml")
        # Two tests whose names differ only in their spaces would share a case. With this input, the second is refused.
        inputs = {"name": test, "image": image.relative_to(self.folder).as_posix(), "test": f"{module}::{test}"}
        request = {"suite": str(self.folder), "model": module, "inputs": inputs, "case": case}
        return Case(**arguments(Case, ask({"judge": request})))

    def conclude(self, cases: set[str]) -> str:
        """Makes these cases the suite's last run, and says what is left to do, if anything."""
        try:
            stored = Command("status", [], [], self.folder).execute().document["cases"]
            results = self._run([] if len(stored) == len(cases) else sorted(cases))
        except Error as error:
            return f"{self.folder}: the results are not stored for review: {error}"
        finally:
            # Left here, they would be judged again by a later run, as if a test had just made them.
            for case in cases:
                self._image(case).unlink(missing_ok=True)
        waiting = sum(case.verdict in ("new", "review") for case in results.cases)
        return f"{waiting} of {len(cases)} images need a decision. Next: {self.review_command()}" if waiting else ""

    def review_command(self) -> str:
        """What to type to decide on its cases."""
        here = Path.cwd()
        folder = self.folder.relative_to(here) if self.folder.is_relative_to(here) else self.folder
        return f"cd {shlex.quote(folder.as_posix())} && imvar review"

    def _run(self, cases: Sequence[str]) -> Results:
        return Results(**arguments(Results, Command("run", [], cases, self.folder).execute().document))

    def _image(self, case: str) -> Path:
        return self.folder / ".imvar" / "handed" / f"{sha256(case.encode()).hexdigest()[:20]}.{self.folder.name}"
