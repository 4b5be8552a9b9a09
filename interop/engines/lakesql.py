"""Runs the built lakesql binary."""

import json
import re
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engines.rows import Failure, Row

BINARY = Path(__file__).resolve().parents[2] / "bin" / "lakesql"
PATIENCE_SECONDS = 300

USAGE, REFUSED, CONFLICT = 2, 3, 4
NO_RETENTION_CHECK = ("--set", "spark.databricks.delta.retentionDurationCheck.enabled=false")


class LakesqlError(Exception):
    """lakesql exited with a status other than 0."""

    def __init__(self, status: int, stderr: str) -> None:
        super().__init__(f"exit status {status}\n{stderr}")
        self.status = status
        self.stderr = stderr


@dataclass(frozen=True)
class Lakesql:
    """lakesql on a warehouse, which is also its working directory."""

    warehouse: Path
    # Its whole environment, which may name another warehouse.
    env: Mapping[str, str] = field(default_factory=dict)

    def _run(self, sql: str, *flags: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [BINARY, "--format", "json", *flags],
            input=sql,
            cwd=self.warehouse,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    def script(self, sql: str, *flags: str) -> list[list[Row]]:
        """Returns the rows of each statement that has a result."""
        done = self._run(sql, *flags)
        if done.returncode != 0:
            raise LakesqlError(done.returncode, done.stderr)
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def rows(self, sql: str, *flags: str) -> list[Row]:
        """Returns the last result of a script."""
        return self.script(sql, *flags)[-1]

    def outcomes(self, statements: Sequence[str], *flags: str) -> list[list[Row] | Failure]:
        """Runs statements that each have a result, and returns each one's rows or error. A crash is no such error."""
        script = "".join(f"{sql}; SELECT 0 AS next;\n" for sql in statements)
        done = self._run(script, "--continue-on-error", "--quiet", *flags)
        if done.returncode == USAGE and not done.stdout and "goroutine " not in done.stderr:
            if len(statements) == 1:
                return [Failure(done.stderr.partition("\n")[0])]
            half = len(statements) // 2
            return self.outcomes(statements[:half], *flags) + self.outcomes(statements[half:], *flags)
        outputs = done.stdout.split('[{"next":0}]\n')[:-1]
        if len(outputs) != len(statements) or "[INTERNAL_ERROR]" in done.stderr:
            raise LakesqlError(done.returncode, done.stderr[max(0, done.stderr.find("[INTERNAL_ERROR]")) :])
        errors = iter(re.findall(r"^\S.*?(\[[A-Z_.0-9]+\].*)", done.stderr, re.MULTILINE))
        return [json.loads(output) if output.endswith("]\n") else Failure(next(errors)) for output in outputs]

    def kill_after(self, seconds: float, sql: str, *flags: str) -> float | None:
        """Sends SIGKILL that long into a statement, and returns None; or returns how long it took, if it was quicker.

        A query goes first to show when the process has started, which takes longer than most statements.
        """
        command: list[str | Path] = [BINARY, "--format", "json", *flags, "-c", "SELECT 1", "-c", sql]
        with subprocess.Popen(
            command, cwd=self.warehouse, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        ) as process:
            assert process.stdout is not None
            process.stdout.readline()
            started = time.monotonic()
            while process.poll() is None and time.monotonic() - started < seconds:
                time.sleep(0.0001)
            took = time.monotonic() - started
            process.kill()
            _, stderr = process.communicate()
        if process.returncode not in (0, -signal.SIGKILL):
            raise LakesqlError(process.returncode, stderr)
        return took if process.returncode == 0 else None
