"""Looks at a Delta log's files directly."""

import json
from pathlib import Path

from engines.rows import Row

_LEGACY_WRITER_FEATURES = {
    "appendOnly": 2,
    "invariants": 2,
    "checkConstraints": 3,
    "changeDataFeed": 4,
    "generatedColumns": 4,
    "columnMapping": 5,
    "identityColumns": 6,
}


def commit_path(root: Path, version: int) -> Path:
    return root / "_delta_log" / f"{version:020d}.json"


def versions(root: Path) -> list[int]:
    """Returns the versions that have a commit file, in order."""
    return sorted(int(path.stem) for path in root.glob("_delta_log/" + "[0-9]" * 20 + ".json"))


def latest(root: Path) -> int:
    return versions(root)[-1]


def actions(root: Path, version: int, kind: str) -> list[Row]:
    """Returns one commit's actions of a kind, such as "add"."""
    lines = map(json.loads, commit_path(root, version).read_bytes().splitlines())
    return [line[kind] for line in lines if kind in line]


def commit_info(root: Path, version: int) -> Row:
    (info,) = actions(root, version, "commitInfo")
    return info


def features(root: Path) -> set[str]:
    """Returns the writer features that the latest protocol lists or implies."""
    protocol = [found for version in versions(root) for found in actions(root, version, "protocol")][-1]
    listed, writer = protocol.get("writerFeatures"), protocol["minWriterVersion"]
    if isinstance(listed, list):
        return set(map(str, listed))
    return {name for name, since in _LEGACY_WRITER_FEATURES.items() if since <= int(str(writer))}


def leave_only_checkpoint(root: Path) -> None:
    """Deletes the log before its newest checkpoint. Engines fall back on commits when they cannot read a checkpoint,
    and on .crc files when they can, and either would hide a bad one."""
    newest = max(int(path.name[:20]) for path in root.glob("_delta_log/[0-9]*.checkpoint*"))
    for path in root.glob("_delta_log/[0-9]*"):
        if int(path.name[:20]) < newest or path.suffix == ".crc":
            path.unlink()
