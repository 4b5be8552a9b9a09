"""A row of the benchmark's table."""

from dataclasses import dataclass, field

from bench.runner import Measure


@dataclass(frozen=True)
class Figure:
    work: str
    lakesql: str
    deltars: str = ""
    spark: str = ""
    # How lakesql compares, with any floor or further peer.
    outcome: str = ""
    # Seconds by engine, for the chart.
    bars: dict[str, float] = field(default_factory=dict)
    # What lakesql did and what that took, for the estimates of larger work.
    amounts: dict[str, float] = field(default_factory=dict)


def mib(size: float) -> str:
    return f"{size / (1 << 20):,.0f} MiB"


def spell(measure: Measure | None, output_bytes: int = 0) -> str:
    if measure is None:
        return ""
    text = f"{measure.seconds:.2f} s"
    if measure.statement_seconds:
        text = f"{measure.seconds:.0f} s ({sum(measure.statement_seconds):.0f} s)"
    return f"{text}, {mib(measure.peak_bytes)}" + (f" → {mib(output_bytes)}" if output_bytes else "")


def race(
    work: str,
    ours: Measure,
    deltars: Measure | None,
    spark: Measure | None,
    sizes: tuple[int, int, int] = (0, 0, 0),
    remark: str = "",
) -> Figure:
    """Compares lakesql with the faster peer, giving Spark its time without start-up."""
    peers = {"delta-rs": deltars.seconds} if deltars else {}
    if spark is not None:
        peers["Spark"] = sum(spark.statement_seconds)
    rival = "the faster peer's" if deltars else "Spark's"
    speed = f"**{min(peers.values()) / ours.seconds:.1f}×** {rival} speed" if peers else ""
    outcome = "; ".join(filter(None, [speed, remark]))
    cells = [spell(measure, size) for measure, size in zip((ours, deltars, spark), sizes, strict=True)]
    return Figure(work, cells[0], cells[1], cells[2], outcome, {"lakesql": ours.seconds, **peers})
