"""Passes one Iceberg table back and forth between lakesql and Spark, with pyiceberg reading along."""

from dataclasses import dataclass
from pathlib import Path

from checks.iceberg_tables import Table
from engines.catalogs import Catalog, local_path
from engines.lakesql import NO_RETENTION_CHECK, Lakesql
from engines.rows import Row, bag, from_arrow
from engines.spark import Spark

ROW_ID, ROW_VERSION = LINEAGE = ("_row_id", "_last_updated_sequence_number")
METADATA_TABLES = ("snapshots", "history", "refs", "manifests", "files", "partitions")
# pyiceberg reads a NULL list of structs as an empty one, in Spark's files too.
MISREAD_BY_PYICEBERG = ("nest",)

# What change_rows does to the ids that it names.
DELETED, RENUMBERED = {2, 101, 105}, {3: 93, 5: 95}


@dataclass(frozen=True)
class Relay:
    table: Table
    catalog: Catalog
    lakesql: Lakesql
    spark: Spark

    @property
    def root(self) -> Path:
        return self.catalog.warehouse / "db" / self.table.name

    @property
    def theirs(self) -> str:
        """The table's name in Spark."""
        return f"lake.db.{self.table.name}"

    @property
    def ours(self) -> str:
        return f"iceberg.`{self.root}`" if self.catalog.by_path else self.theirs

    def read(self, version: str = "") -> list[Row]:
        """Returns the rows as Spark reads them, with their lineage, having checked that the others agree."""
        variants = self.table.variants
        plain = f"* EXCEPT ({', '.join(variants)})" if variants else "*"
        theirs, ours = [plain, *(f"to_json({name}) AS {name}" for name in variants)], [plain]
        if self.table.format >= 3:
            theirs += LINEAGE
            ours += [f"_metadata.row_id AS {ROW_ID}", f"_metadata.row_commit_version AS {ROW_VERSION}"]
        rows = self.spark.rows(f"SELECT {', '.join(theirs)} FROM {self.theirs} {version}")

        assert bag(self.lakesql.rows(f"SELECT {', '.join(ours)} FROM {self.ours} {version}")) == bag(rows, variants)
        if self.table.pyiceberg and not version:
            scanned = from_arrow(self.catalog.load(self.table.name).scan().to_arrow())
            assert bag(scanned, MISREAD_BY_PYICEBERG) == bag(rows, LINEAGE + MISREAD_BY_PYICEBERG)
        if self.table.format >= 3:
            assert len({row[ROW_ID] for row in rows} - {None}) == len(rows), "row ids are not unique"
        return rows

    def start_in_spark(self) -> list[Row]:
        self.spark.run("CREATE NAMESPACE lake.db")
        for step in self.table.steps:
            if isinstance(step, str):
                self.spark.run(step.replace("{t}", self.theirs))
            else:
                step.commit(self.spark, self.theirs)
        return self.read()

    def start_in_lakesql(self) -> list[Row]:
        steps = [str(step).replace("{t}", self.theirs) for step in self.table.steps]
        self.lakesql.script(";".join(["CREATE SCHEMA lake.db", *steps]))
        rows = self.read()
        assert bag(rows, LINEAGE) == bag(self.spark.rows(self.table.holds))
        return rows

    def take_turns(self, first: list[Row]) -> None:
        """lakesql changes and maintains, Spark reads and writes, and lakesql reads."""
        t = self.ours
        self.lakesql.script(f"ALTER TABLE {t} CREATE TAG first; {_copy(t, first, 900)}; OPTIMIZE {t}")
        self.lakesql.script(f"RESTORE {t} TO VERSION AS OF 'first'")
        changed = self.change_rows(first)
        self.check_metadata_tables()

        if self.table.deletes:
            everything = "options => map('rewrite-all', 'true')"
            self.lakesql.script(f"CALL system.rewrite_position_delete_files(table => '{t}', {everything})")
            assert bag(self.read()) == bag(changed)
        upkeep = f"OPTIMIZE {t}; OPTIMIZE {t} ZORDER BY (id); REWRITE_MANIFESTS {t}; VACUUM {t} RETAIN 0 HOURS"
        self.lakesql.script(upkeep, *NO_RETENTION_CHECK)
        assert bag(self.read("VERSION AS OF 'first'")) == bag(first)
        self.lakesql.script(f"ALTER TABLE {t} DROP TAG first; VACUUM {t} RETAIN 0 HOURS", *NO_RETENTION_CHECK)
        assert bag(self.read()) == bag(changed)
        self.check_files()
        self.check_filters()

        self.spark.run(_copy(self.theirs, first, 200))
        self.spark.run(f"DELETE FROM {self.theirs} WHERE id = 103")
        rows = self.read()
        assert bag(row for row in rows if _id(row) < 200) == bag(row for row in changed if _id(row) != 103)
        copies = [{**row, "id": _id(row) + 200} for row in changed if _id(row) < 100]
        assert bag((row for row in rows if _id(row) >= 200), LINEAGE) == bag(copies, LINEAGE)

    def change_rows(self, first: list[Row]) -> list[Row]:
        """Has lakesql insert, delete, update and merge. A row keeps its id, and its version unless it is updated."""
        t = self.ours
        self.lakesql.script(f"""
            {_copy(t, first, 100)};
            DELETE FROM {t} WHERE id IN (2, 105);
            UPDATE {t} SET id = 93 WHERE id = 3;
            MERGE INTO {t} t USING (SELECT * FROM VALUES (5), (101) AS v(k)) s ON t.id = s.k
              WHEN MATCHED AND s.k = 101 THEN DELETE WHEN MATCHED THEN UPDATE SET id = 95""")
        rows = self.read()
        copies = [{**row, "id": _id(row) + 100} for row in first if _id(row) + 100 not in DELETED]
        kept = [row for row in first if _id(row) not in {*DELETED, *RENUMBERED}]
        updated = [{**row, "id": RENUMBERED[_id(row)]} for row in first if _id(row) in RENUMBERED]
        assert bag((row for row in rows if _id(row) >= 100), LINEAGE) == bag(copies, LINEAGE)
        assert bag(row for row in rows if _id(row) < 50) == bag(kept)
        assert bag((row for row in rows if 50 <= _id(row) < 100), [ROW_VERSION]) == bag(updated, [ROW_VERSION])
        if self.table.format >= 3:
            versions = {_id(row): int(str(row[ROW_VERSION])) for row in rows}
            assert versions[1] < versions[103] < versions[93] < versions[95]
        return rows

    def check_metadata_tables(self) -> None:
        ours = self.lakesql.script(";".join(f"SELECT * FROM {self.ours}.{name}" for name in METADATA_TABLES))
        theirs = {name: self.spark.rows(f"SELECT * FROM {self.theirs}.{name}") for name in METADATA_TABLES}
        for name, rows in zip(METADATA_TABLES, ours, strict=True):
            assert bag(rows) == bag(theirs[name]), name
        deletes = {(file["content"], file["file_format"]) for file in theirs["files"] if file["content"]}
        assert deletes == set(self.table.deletes)

    def check_files(self) -> None:
        """Only data files that are live remain, and the bounds and counts of each hold for its rows."""
        files = self.spark.rows(f"SELECT file_path, content FROM {self.theirs}.files")
        on_disk = {str(path) for path in self.root.rglob("*") if path.suffix in (".parquet", ".puffin")}
        assert on_disk == {local_path(file["file_path"]) for file in files}
        assert {file["content"] for file in files} == {0}

        faults = ["f.readable_metrics.id.lower_bound IS NULL"]
        for column in self.spark.session.table(self.theirs).schema:
            if column.dataType.typeName() in ("struct", "array", "map", "variant"):
                continue
            value, metrics = f"t.`{column.name}`", f"f.readable_metrics.`{column.name}`"
            outside = f"({value} < {metrics}.lower_bound OR {value} > {metrics}.upper_bound)"
            if column.dataType.typeName() in ("float", "double"):
                outside = f"if(isnan({value}), {metrics}.nan_value_count = 0, {outside})"
            faults += [outside, f"{value} IS NULL AND {metrics}.null_value_count = 0"]
        joined = f"{self.theirs} t LEFT JOIN {self.theirs}.files f ON t._file = f.file_path"
        assert self.spark.rows(f"SELECT t.id FROM {joined} WHERE {' OR '.join(faults)}") == []

    def check_filters(self) -> None:
        """Skipping files by lakesql's partitions and bounds loses no row, in Spark or in lakesql."""
        filters = list(enumerate(self.table.filters))
        columns = ", ".join(f"{where} AS f{n}" for n, where in filters)
        truths = self.spark.rows(f"SELECT id, {columns} FROM {self.theirs}")
        expected: list[Row] = [{"n": n, "id": row["id"]} for n, _ in filters for row in truths if row[f"f{n}"]]
        assert {row["n"] for row in expected} == {n for n, _ in filters}, "a filter finds nothing"
        union = " UNION ALL ".join(f"SELECT {n} AS n, id FROM {{t}} WHERE {where}" for n, where in filters)
        assert bag(self.spark.rows(union.replace("{t}", self.theirs))) == bag(expected)
        assert bag(self.lakesql.rows(union.replace("{t}", self.ours))) == bag(expected)


def _copy(name: str, rows: list[Row], offset: int) -> str:
    """Returns an INSERT, in SQL that both engines take, of the rows below 100 again with an offset to their ids."""
    columns = ", ".join(f"`{column}`" for column in rows[0] if column not in ("id", *LINEAGE))
    return f"INSERT INTO {name} (id, {columns}) SELECT id + {offset}, {columns} FROM {name} WHERE id < 100"


def _id(row: Row) -> int:
    return int(str(row["id"]))
