"""Runs the built lakesql binary."""

import json
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from engines.rows import Row

BINARY = Path(__file__).resolve().parents[2] / "bin" / "lakesql"
PATIENCE_SECONDS = 300

REFUSED, CONFLICT = 3, 4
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

    def script(self, sql: str, *flags: str) -> list[list[Row]]:
        """Returns the rows of each statement that has a result."""
        done = subprocess.run(
            [BINARY, "--format", "json", *flags],
            input=sql,
            cwd=self.warehouse,
            env={},
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            raise LakesqlError(done.returncode, done.stderr)
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def rows(self, sql: str, *flags: str) -> list[Row]:
        """Returns the last result of a script."""
        return self.script(sql, *flags)[-1]

    def kill_after(self, seconds: float, sql: str, *flags: str) -> bool:
        """Sends SIGKILL that long after the start. Returns False if the statement had already succeeded."""
        with subprocess.Popen(
            [BINARY, *flags, "-c", sql],
            cwd=self.warehouse,
            env={},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            time.sleep(seconds)
            process.kill()
            _, stderr = process.communicate()
        if process.returncode not in (0, -signal.SIGKILL):
            raise LakesqlError(process.returncode, stderr)
        return process.returncode != 0
