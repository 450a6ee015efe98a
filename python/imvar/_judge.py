"""One process of imvar that judges all the images of a session, since a start costs more than most comparisons."""

import atexit
import json
import subprocess
from collections.abc import Mapping
from functools import cache
from threading import Lock
from typing import Any

from imvar._command import Error, binary, environment

ONE_AT_A_TIME = Lock()


def ask(request: Mapping[str, object]) -> dict[str, Any]:
    """The `case` of the answer, which is empty if the request judges none."""
    with ONE_AT_A_TIME:
        judge = _start()
        assert judge.stdin and judge.stdout
        try:
            judge.stdin.write(f"{json.dumps(request)}\n".encode())
            judge.stdin.flush()
            answer = json.loads(judge.stdout.readline())
        except BaseException as error:
            # After a test's timeout, its answer would be taken for that of the next test.
            _start.cache_clear()
            judge.terminate()
            if isinstance(error, BrokenPipeError | json.JSONDecodeError):
                raise Error(f"imvar ended with {judge.wait()}.") from None
            raise
    if "error" in answer:
        raise Error(answer["error"])
    return answer["case"] or {}


@cache
def _start() -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    judge = subprocess.Popen([binary(), "judge-handed-images"], stdin=pipe, stdout=pipe, env=environment())
    atexit.register(judge.communicate)
    return judge
