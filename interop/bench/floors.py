"""The least that compaction could cost."""

from pathlib import Path

from bench.runner import Runner, prints, unchecked


def against_copy(run: Runner, source: Path, folder: str, seconds: float) -> str:
    """Compares a time with that of joining the Parquet files of one folder of a table."""
    command = ["sh", "-c", 'cat "$1"/*.parquet > "$0.out" && sync "$0.out"', str(run.copy), str(run.copy / folder)]
    floor = run.command(source, command, unchecked).seconds + run.lakesql(source, "SELECT 1", prints("1")).seconds
    return f"{seconds / floor:.2f}× the time of a copy with fsync plus start-up ({floor:.2f} s)"
