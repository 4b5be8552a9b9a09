"""Runs the benchmark's cases, and prints their figures."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from bench import report, scale
from bench.cases import CASES
from bench.figures import Figure
from bench.runner import Runner


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("directory", type=Path, help="holds the tables, their copies and each case's latest figures")
    parser.add_argument("--cases", nargs="*", choices=CASES, default=list(CASES))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--spark-repeats", type=int, default=1, help="0 leaves Spark out")
    parser.add_argument("--publish", action="store_true", help="write every case's latest figures to the docs")
    args = parser.parse_args()
    runner, saved = Runner(args.directory.resolve(), args.repeats, args.spark_repeats), args.directory / "figures"
    saved.mkdir(parents=True, exist_ok=True)
    for name in args.cases:
        figures = list(CASES[name](runner))
        (saved / f"{name}.json").write_text(json.dumps([asdict(figure) for figure in figures]))
        print(report.table(figures), flush=True)
    if args.publish:
        figures = [Figure(**row) for name in CASES for row in json.loads((saved / f"{name}.json").read_text())]
        report.publish(figures)
        scale.publish(figures)


if __name__ == "__main__":
    main()
