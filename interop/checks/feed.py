"""Checks a change data feed against its table."""

from collections import Counter
from pathlib import Path

from checks import log
from engines.rows import Row, bag

_FEED_COLUMNS = ("_change_type", "_commit_version")


def check(root: Path, feed: list[Row], rows: list[Row], older_feed: list[Row], older_version: int) -> None:
    """The feed still starts with the one read at an older version, and replaying it gives the table's rows.
    Since that version only INSERT and RESTORE have added to it."""
    assert bag(row for row in feed if _version(row) <= older_version) == bag(older_feed)

    later = range(older_version + 1, log.latest(root) + 1)
    changing = {v for v in later if log.commit_info(root, v)["operation"] in ("WRITE", "RESTORE")}
    assert {_version(row) for row in feed if _version(row) > older_version} == changing

    replayed: Counter[str] = Counter()
    for row in feed:
        (key,) = bag([row], without=_FEED_COLUMNS)
        replayed[key] += 1 if row["_change_type"] in ("insert", "update_postimage") else -1
    assert replayed == Counter(bag(rows))


def _version(row: Row) -> int:
    return int(str(row["_commit_version"]))
