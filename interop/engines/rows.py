"""One spelling of rows for every engine, so that results compare exactly."""

import base64
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

Value = None | bool | int | float | str | list["Value"] | dict[str, "Value"]
Row = dict[str, Value]


@dataclass(frozen=True)
class Failure:
    """The error that a statement gave in place of rows."""

    message: str


def from_arrow(table: pa.Table) -> list[Row]:
    """Spells a table's rows as `lakesql --format json` does."""
    return [
        {name: _value(column[i]) for name, column in zip(table.column_names, table.columns, strict=True)}
        for i in range(table.num_rows)
    ]


def bag(rows: Iterable[Row], without: Iterable[str] = ()) -> list[str]:
    """Returns a value that is equal for the same rows in any order. It tells 1 from 1.0 and 0.0 from -0.0."""
    omitted = set(without)
    return sorted(json.dumps({k: v for k, v in row.items() if k not in omitted}, sort_keys=True) for row in rows)


def _value(scalar: pa.Scalar) -> Value:
    kind = scalar.type
    if not scalar.is_valid:
        return None
    if pa.types.is_dictionary(kind):
        return _value(scalar.value)
    if pa.types.is_struct(kind):
        return {name: _value(field) for name, field in scalar.items()}
    if pa.types.is_map(kind):
        return {str(_value(entry[0])): _value(entry[1]) for entry in scalar.values}
    if pa.types.is_nested(kind):
        return [_value(item) for item in scalar.values]
    value = scalar.as_py()
    if isinstance(value, float):
        return _float(value, kind.bit_width)
    if isinstance(value, datetime):
        return _timestamp(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, int | str):
        return value
    return format(value, "f") if pa.types.is_decimal(kind) else str(value)


def _float(value: float, bits: int) -> Value:
    if not math.isfinite(value):
        return json.dumps(value)
    # Like Java, lakesql spells a number with at least two digits, which matters for the smallest.
    return float(np.format_float_scientific(np.float32(value), min_digits=1)) if bits == 32 else value


def _timestamp(value: datetime) -> str:
    zone = "Z" if value.tzinfo else ""
    if value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    return value.isoformat(timespec="microseconds").rstrip("0").rstrip(".") + zone
