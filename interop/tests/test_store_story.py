"""One maintenance story gives the same answers in each object store as on a local disk."""

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.table import StaticTable

from engines.lakesql import NO_RETENTION_CHECK, Lakesql
from engines.rows import bag, from_arrow
from engines.stores import ACCESS_KEY, BUCKET, FAKE_AWS, SECRET_KEY, SERVERS, delta_rs_options, names, s3_client

FORMATS = ["delta", "iceberg"]
PLACES = ["New York", "100%20", "12:30", "a+b/é"]
LOADED = {n: {"id": n, "place": PLACES[n % 4], "amount": n * 10} for n in range(24)}
# What the story's UPDATE, DELETE and MERGE make of that.
CHANGED = {n: row | {"amount": row["amount"] + (n % 4 == 1)} for n, row in LOADED.items() if n % 5}
CHANGED |= {2: CHANGED[2] | {"amount": -1}, 99: {"id": 99, "place": PLACES[2], "amount": -1}}
# Each way to name a table is tried in each format; the second also takes the path of delete files.
MERGE_ON_READ = {
    "delta": "'delta.enableDeletionVectors' = 'true'",
    "iceberg": ", ".join(f"'write.{verb}.mode' = 'merge-on-read'" for verb in ["delete", "update", "merge"]),
}


@pytest.fixture(autouse=True)
def fake_credentials(monkeypatch):
    for name, value in FAKE_AWS.items():
        monkeypatch.setenv(name, value)


def values(rows):
    return ", ".join(f"({row['id']}, '{row['place']}', {row['amount']})" for row in rows)


def tell(lakesql, format, t, properties=""):
    """Runs the story, checks what can be known beforehand, and returns the checksums."""
    rows = list(LOADED.values())
    steps = {
        "": f"CREATE TABLE {t} (id BIGINT, place STRING, amount BIGINT) USING {format} PARTITIONED BY (place)"
        + (f" TBLPROPERTIES ({properties})" if properties else "")
        + f"; INSERT INTO {t} VALUES {values(rows[:12])}; INSERT INTO {t} VALUES {values(rows[12:])}"
        + f"; ALTER TABLE {t} CREATE TAG loaded",
        "loaded": f"CHECKSUM TABLE {t}",
        "compaction": f"OPTIMIZE {t}",
        "compacted": f"CHECKSUM TABLE {t}",
        "changed": f"""UPDATE {t} SET amount = amount + 1 WHERE place = '{PLACES[1]}';
            DELETE FROM {t} WHERE id % 5 = 0;
            MERGE INTO {t} t USING (SELECT * FROM VALUES {values([CHANGED[2], CHANGED[99]])} v(id, place, amount)) s
            ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
            CHECKSUM TABLE {t}""",
        "ordered": f"OPTIMIZE {t} ZORDER BY (id, amount); ALTER TABLE {t} CREATE TAG good; CHECKSUM TABLE {t}",
        "emptied": f"DELETE FROM {t}; CHECKSUM TABLE {t}",
        "restored": f"RESTORE {t} TO VERSION AS OF 'good'; CHECKSUM TABLE {t}",
        "vacuum": f"VACUUM {t} RETAIN 0 HOURS",
        "tagged": f"CHECKSUM TABLE {t} VERSION AS OF 'loaded'",
        "past rows": f"SELECT * FROM {t} VERSION AS OF 'loaded'",
        "storage": f"""ALTER TABLE {t} DROP TAG loaded; ALTER TABLE {t} DROP TAG good; CHECKPOINT {t};
            DESCRIBE STORAGE {t} RETAIN 0 HOURS""",
        "last vacuum": f"VACUUM {t} RETAIN 0 HOURS",
        "maintenance": f"MAINTAIN TABLE {t}",
        "maintained": f"CHECKSUM TABLE {t}",
        "rows": f"SELECT * FROM {t}",
        "last storage": f"DESCRIBE STORAGE {t}",
    }
    script = "".join(f"{sql}; SELECT '{name}' AS step;\n" for name, sql in steps.items())
    results = lakesql.script(script, *NO_RETENTION_CHECK)
    got = {
        mark[0]["step"]: result
        for result, mark in zip(results, results[1:], strict=False)
        if mark and "step" in mark[0]
    }

    assert bag(got["past rows"]) == bag(rows) and bag(got["rows"]) == bag(CHANGED.values())
    assert got["loaded"] == got["compacted"] == got["tagged"]
    assert got["changed"] == got["ordered"] == got["restored"] == got["maintained"] != got["loaded"]
    assert got["emptied"][0]["num_rows"] == 0
    assert (got["compaction"][0]["removed_files"], got["compaction"][0]["added_files"]) == (8, 4)
    reclaimable = next(part for part in got["storage"] if part["part"] == "reclaimable")
    assert got["vacuum"][0]["deleted_files"] > 0 and got["last vacuum"][0]["deleted_files"] == reclaimable["files"] >= 8
    assert all(row["outcome"] != "failed" for row in got["maintenance"])
    return [got["loaded"], got["changed"]], sum(part["files"] for part in got["last storage"])


@pytest.fixture(scope="module")
def local_checksums(tmp_path_factory):
    lakesql = Lakesql(tmp_path_factory.mktemp("local"))
    return {format: tell(lakesql, format, f"t_{format}")[0] for format in FORMATS}


def check_names(format, objects):
    """Spark escapes a Delta partition as Hive does, and an Iceberg one as a form's field."""
    folders = [name.split("/")[-2] for name in objects if name.endswith(".parquet") and "place=" in name]
    spelt = {
        "delta": ["New York", "100%2520", "12%3A30", "a+b%2Fé"],
        "iceberg": ["New+York", "100%2520", "12%3A30", "a%2Bb%2F%C3%A9"],
    }
    assert sorted(folders) == sorted(f"place={value}" for value in spelt[format])
    assert not [name for name in objects if "probe" in name or name.endswith("/")]


def delta_rs_goes_on(store, lakesql, warehouse):
    root, options = f"{store.root}/{warehouse}/t", delta_rs_options(store)
    table = DeltaTable(root, storage_options=options)
    assert bag(from_arrow(table.to_pyarrow_table(engine="datafusion"))) == bag(CHANGED.values())
    more = [row | {"id": row["id"] + 100} for row in list(LOADED.values())[:4]]
    write_deltalake(table, pa.Table.from_pylist(more), mode="append")
    compaction, *_, rows = lakesql.script(
        "OPTIMIZE t ZORDER BY (id); VACUUM t RETAIN 0 HOURS; SELECT * FROM t", *NO_RETENTION_CHECK
    )
    assert compaction[0]["removed_files"] == 8
    theirs = from_arrow(DeltaTable(root, storage_options=options).to_pyarrow_table(engine="datafusion"))
    assert bag(rows) == bag(theirs) == bag([*CHANGED.values(), *more])


def pyiceberg_reads(store, lakesql, warehouse):
    hint = s3_client(store).get_object(Bucket=BUCKET, Key=f"{warehouse}/t/metadata/version-hint.text")["Body"].read()
    properties = {
        "s3.endpoint": store.env()["AWS_ENDPOINT_URL"],
        "s3.region": "us-east-1",
        "s3.access-key-id": ACCESS_KEY,
        "s3.secret-access-key": SECRET_KEY,
    }
    table = StaticTable.from_metadata(f"{store.root}/{warehouse}/t/metadata/v{int(hint)}.metadata.json", properties)
    assert bag(from_arrow(table.scan().to_arrow())) == bag(CHANGED.values())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("kind", SERVERS)
def test_the_story_in_a_warehouse(stores, local_checksums, tmp_path, kind, format):
    store, warehouse = stores(kind), f"story/{format}"
    lakesql = store.lakesql(tmp_path, warehouse)
    checksums, files = tell(lakesql, format, "t")
    assert checksums == local_checksums[format]
    objects = names(store, f"{warehouse}/t/")
    assert len(objects) == files
    check_names(format, objects)
    if kind == "s3":
        {"delta": delta_rs_goes_on, "iceberg": pyiceberg_reads}[format](store, lakesql, warehouse)

    before, *_, after = lakesql.script("SHOW TABLES; DROP TABLE t PURGE; SHOW TABLES")
    assert ([row["tableName"] for row in before], after) == (["t"], [])
    assert not names(store, f"{warehouse}/t/") and not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("kind", SERVERS)
def test_the_story_by_path(stores, local_checksums, tmp_path, kind, format):
    store, key = stores(kind), f"by path/{format}"
    root = {"s3": f"s3a://{BUCKET}", "azure": f"az://{BUCKET}", "gcs": store.root}[kind]
    checksums, files = tell(Lakesql(tmp_path, store.env()), format, f"{format}.`{root}/{key}`", MERGE_ON_READ[format])
    assert checksums == local_checksums[format]
    objects = names(store, f"{key}/")
    assert len(objects) == files
    check_names(format, objects)
