"""Runs the built lakesql binary."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

BINARY = Path(__file__).resolve().parents[2] / "bin" / "lakesql"

Row = dict[str, object]


class LakesqlError(Exception):
    """lakesql exited with a status other than 0."""

    def __init__(self, status: int, stderr: str) -> None:
        super().__init__(f"exit status {status}\n{stderr}")
        self.status = status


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
            check=False,
        )
        if done.returncode != 0:
            raise LakesqlError(done.returncode, done.stderr)
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def rows(self, sql: str, *flags: str) -> list[Row]:
        """Returns the last result of a script."""
        return self.script(sql, *flags)[-1]
