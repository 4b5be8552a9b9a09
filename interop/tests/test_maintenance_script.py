"""A typical maintenance script, on a table that delta-rs writes before and after it."""

import os
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
from deltalake import write_deltalake

from engines import deltars

SCRIPT = """
DESCRIBE DETAIL orders;
ALTER TABLE orders SET TBLPROPERTIES ('delta.logRetentionDuration' = 'interval 30 days');
OPTIMIZE orders;
OPTIMIZE orders WHERE day >= '2026-01-01' ZORDER BY (customer_id, region) VORDER;
SELECT region, count(*), sum(amount) FROM orders VERSION AS OF 10 GROUP BY region ORDER BY 1;
SELECT * FROM orders TIMESTAMP AS OF '2026-05-26' LIMIT 5;
VACUUM orders DRY RUN;
VACUUM orders RETAIN 168 HOURS;
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM delta.`./orders` RETAIN 0 HOURS;
DESCRIBE HISTORY orders;
"""
APPENDS, ROWS = 12, 300
DAYS = [date(2025, 12, 31), date(2026, 1, 1), date(2026, 1, 2)]


def orders(append):
    ids = range(append * ROWS, (append + 1) * ROWS)
    return pa.table(
        {
            "order_id": pa.array(ids, pa.int64()),
            "customer_id": pa.array([i * 7919 % 500 for i in ids], pa.int32()),
            "region": [["apac", "emea", "latam", "na"][i % 4] for i in ids],
            "amount": pa.array([Decimal(i * 37 % 10_000) / 100 for i in ids], pa.decimal128(10, 2)),
            "day": [DAYS[i % 3] for i in ids],
        }
    )


def read(root, version=None):
    return sorted(deltars.arrow(root, version).to_pylist(), key=lambda row: row["order_id"])


def test_script_runs_as_typed_and_delta_rs_carries_on(lakesql):
    root = lakesql.warehouse / "orders"
    for version in range(APPENDS):
        write_deltalake(root, orders(version), mode="append", partition_by=["day"])
        at = (datetime(2026, 5, 20, 12, tzinfo=UTC) + timedelta(days=version)).timestamp()
        os.utime(root / "_delta_log" / f"{version:020d}.json", (at, at))
    before, at_ten, on_may_25 = read(root), read(root, 10), read(root, 5)

    detail, compacted, clustered, totals, sample, preview, kept, vacuumed, history = lakesql.script(SCRIPT)

    assert detail[0]["numFiles"] == APPENDS * len(DAYS)
    assert len(compacted) == len(clustered) == 1
    amounts = defaultdict(list)
    for row in at_ten:
        amounts[row["region"]].append(row["amount"])
    assert [tuple(row.values()) for row in totals] == [(r, len(a), str(sum(a))) for r, a in sorted(amounts.items())]
    assert len(sample) == 5
    assert {row["order_id"] for row in sample} <= {row["order_id"] for row in on_may_25}
    assert preview == []
    assert kept[0]["deleted_files"] == 0
    assert vacuumed[0]["deleted_files"] == APPENDS * len(DAYS) + 2
    assert [row["operation"] for row in history[:5]] == [
        "VACUUM END",
        "VACUUM START",
        "OPTIMIZE",
        "OPTIMIZE",
        "SET TBLPROPERTIES",
    ]
    assert len(list(root.glob("day=*/*.parquet"))) == len(DAYS)

    assert read(root) == before
    write_deltalake(root, orders(APPENDS), mode="append")
    assert read(root) == before + orders(APPENDS).to_pylist()
    assert lakesql.rows("SELECT count(DISTINCT order_id) AS n FROM orders") == [{"n": (APPENDS + 1) * ROWS}]
