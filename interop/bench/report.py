"""Writes the figures into the manual, as a table and a chart."""

import os
import platform
import re
import subprocess
from collections.abc import Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path

from bench.figures import Figure

DOCS = Path(__file__).resolve().parents[2] / "docs"
COLOURS = {"lakesql": "#1f6feb", "delta-rs": "#bf8700", "Spark": "#8c959f"}


def table(figures: Sequence[Figure]) -> str:
    rows = [["Work", "lakesql", "delta-rs", "Spark", "Outcome"], ["---"] * 5]
    rows += [[f.work.replace("*", r"\*"), f.lakesql, f.deltars, f.spark, f.outcome] for f in figures]
    return markdown(rows)


def markdown(rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def setting() -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    go = subprocess.run(["go", "env", "GOVERSION"], capture_output=True, text=True, check=True).stdout.strip()
    peers = ", ".join(f"{name} {version(name)}" for name in ["deltalake", "pyspark", "delta-spark", "duckdb"])
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores ({processor[0]}) and {memory:.0f} GiB, with {go}, {peers}.\n"
    )


def chart(figures: Sequence[Figure]) -> str:
    """Draws each engine's speed as a share of the fastest's, so that longer is better."""
    left, width, bar, y = 210, 400, 15, 44
    shapes = ['<text x="10" y="22" font-weight="bold">Speed relative to the fastest (Spark without start-up)</text>']
    for figure in (f for f in figures if f.bars):
        shapes.append(f'<text x="{left - 10}" y="{y + 12}" text-anchor="end">{escape(figure.work)}</text>')
        for engine, seconds in figure.bars.items():
            length = width * min(figure.bars.values()) / seconds
            shapes.append(
                f'<rect x="{left}" y="{y}" width="{length:.1f}" height="{bar - 2}" fill="{COLOURS[engine]}"/>'
            )
            shapes.append(
                f'<text x="{left + length + 6:.1f}" y="{y + 11}" font-size="11">{engine} {seconds:.2f} s</text>'
            )
            y += bar
        y += bar
    size = f'width="{left + width + 110}" height="{y}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])


def fill(page_name: str, section: str, text: str) -> None:
    page, start, end = DOCS / page_name, f"<!-- generated: {section} -->\n", "<!-- end -->"
    before, rest = page.read_text().split(start)
    page.write_text(before + start + text + rest[rest.index(end) :])


def publish(figures: Sequence[Figure]) -> None:
    fill("performance.md", "figures", table(figures) + "\n" + setting())
    (DOCS / "performance.svg").write_text(chart(figures))
