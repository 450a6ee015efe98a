"""`python -m imvar` is the command, for an environment that is not on the path."""

import os
import subprocess
import sys

from imvar._command import binary, environment

if __name__ == "__main__":
    if sys.platform == "win32":
        sys.exit(subprocess.call([binary(), *sys.argv[1:]], env=environment()))
    os.execve(binary(), ["imvar", *sys.argv[1:]], environment())
