"""Starts servers on loopback, and stops them again."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 120


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def running(
    command: Sequence[str], directory: Path, prepare: Callable[[], object], env: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Runs a server in a directory, from the time that prepare, which is tried until then, succeeds."""
    log = directory / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=directory, env=env, stdout=output, stderr=subprocess.STDOUT) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while True:
                try:
                    prepare()
                    break
                except Exception as error:
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-2000:]}") from error
                    time.sleep(0.05)
            yield
        finally:
            process.kill()
