"""Scales the figures measured on S3 up to large tables, for docs/scale.md."""

import os
from collections.abc import Mapping, Sequence

from bench import report
from bench.figures import Figure

SIZES = {"1 TB": 1e12, "100 TB": 1e14}
# Dollars. Amazon bills a listing as it does a write, and nothing for a delete.
PER_THOUSAND_WRITES, PER_THOUSAND_READS, PER_CORE_HOUR = 0.005, 0.0004, 0.05
NETWORK_BYTES_PER_SECOND = 250e6


def duration(seconds: float) -> str:
    for unit, length in [("days", 86_400), ("h", 3_600), ("min", 60)]:
        if seconds >= 2 * length:
            return f"{rounded(seconds / length)} {unit}"
    return f"{rounded(seconds)} s"


def rounded(number: float) -> str:
    """Two digits are all that an estimate deserves."""
    return f"{float(f'{number:.2g}'):,.6f}".rstrip("0").rstrip(".")


def dollars(amount: float) -> str:
    return f"${rounded(amount)}" if amount >= 10 else f"${amount:.2f}" if amount >= 0.01 else "under $0.01"


def estimate(measured: Mapping[str, float], times: float) -> list[str]:
    """Returns the files, time, requests and costs of that many times the measured work."""

    def scaled(*names: str) -> float:
        return times * sum(measured.get(name, 0) for name in names)

    seconds = max(scaled("seconds"), scaled("down", "up") / NETWORK_BYTES_PER_SECOND)
    writes, reads = scaled("list", "write", "commit"), scaled("read")
    return [
        rounded(scaled("files")),
        duration(seconds),
        rounded(writes + reads + scaled("delete")),
        dollars((writes * PER_THOUSAND_WRITES + reads * PER_THOUSAND_READS) / 1000),
        dollars(seconds / 3600 * len(os.sched_getaffinity(0)) * PER_CORE_HOUR),
    ]


def estimates(figures: Sequence[Figure]) -> str:
    amounts = {figure.work: figure.amounts for figure in figures}
    stream, batch = amounts["S3: OPTIMIZE stream"], amounts["S3: OPTIMIZE batch"]
    litter = amounts["S3: VACUUM litter"]
    # The size of its files means nothing to VACUUM, so it is given those of batch.
    vacuum = litter | {"bytes": litter["files"] * batch["bytes"] / batch["files"]}
    rows = [["Work", "Data", "Files", "Time", "Requests", "Their cost", "The machine's cost"], ["---"] * 7]
    for verb, basis, measured in [
        ("OPTIMIZE", "stream", stream),
        ("OPTIMIZE", "batch", batch),
        ("ZORDER", "batch", amounts["S3: ZORDER batch"]),
        ("VACUUM", "litter", vacuum),
    ]:
        work = f"{verb}, files of {rounded(measured['bytes'] / measured['files'] / 1e6)} MB (from `{basis}`)"
        rows += [[work, label, *estimate(measured, size / measured["bytes"])] for label, size in SIZES.items()]
    assumed = (
        f"Assumed: ${PER_THOUSAND_WRITES} for 1,000 writes or listings, ${PER_THOUSAND_READS} for 1,000 reads, deletes"
        f" and traffic free,\nand a machine of {len(os.sched_getaffinity(0))} cores at ${PER_CORE_HOUR} a core-hour"
        f" whose network carries {NETWORK_BYTES_PER_SECOND / 1e6:.0f} MB a second.\n"
    )
    return report.markdown(rows) + "\n" + assumed


def publish(figures: Sequence[Figure]) -> None:
    report.fill("scale.md", "estimates", estimates(figures))
