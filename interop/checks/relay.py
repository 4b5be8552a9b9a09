"""Passes one table back and forth between lakesql and Spark."""

from dataclasses import dataclass
from pathlib import Path

from checks import feed, log
from checks.tables import Table
from engines import deltars
from engines.lakesql import NO_RETENTION_CHECK, Lakesql
from engines.rows import Row, bag
from engines.spark import Spark

ROW_IDS = ("_row_id", "_row_version")


@dataclass(frozen=True)
class Relay:
    table: Table
    lakesql: Lakesql
    spark: Spark

    @property
    def root(self) -> Path:
        return self.lakesql.warehouse / self.table.name

    @property
    def name(self) -> str:
        return f"delta.`{self.root}`"

    @property
    def tracks_rows(self) -> bool:
        return "rowTracking" in self.table.features

    def fill(self, statements: tuple[str, ...]) -> list[str]:
        return [sql.replace("{t}", self.name).replace("{root}", str(self.root)) for sql in statements]

    def read(self) -> list[Row]:
        """Returns the rows as Spark reads them, with their row ids, having checked that the others agree."""
        variants = self.table.variants
        columns = [f"* EXCEPT ({', '.join(variants)})" if variants else "*"]
        columns += [f"to_json({name}) AS {name}" for name in variants]
        if self.tracks_rows:
            columns += ["_metadata.row_id AS _row_id", "_metadata.row_commit_version AS _row_version"]
        rows = self.spark.rows(f"SELECT {', '.join(columns)} FROM {self.name}")

        expected = bag(rows, without=variants + ROW_IDS)
        assert bag(self.lakesql.rows(f"SELECT * FROM {self.name}"), without=variants) == expected
        if self.table.delta_rs:
            assert bag(deltars.rows(self.root)) == expected
        for unique in self.table.identities + (("_row_id",) if self.tracks_rows else ()):
            assert len({row[unique] for row in rows} - {None}) == len(rows), f"{unique} is not unique"
        return rows

    def changes(self) -> list[Row]:
        return self.spark.rows(f"SELECT * EXCEPT (_commit_timestamp) FROM table_changes('{self.name}', 0)")

    def copy(self, rows: list[Row], offset: int) -> str:
        """Returns an INSERT, in SQL that both engines take, of the first rows again with an offset to their ids."""
        omitted = {"id", *ROW_IDS, *self.table.computed, *self.table.identities}
        columns = ", ".join(f"`{name}`" for name in rows[0] if name not in omitted)
        return (
            f"INSERT INTO {self.name} (id, {columns}) SELECT id + {offset}, {columns} FROM {self.name} WHERE id < 100"
        )

    def check_growth(self, rows: list[Row], kept: list[Row], first: list[Row], offset: int) -> None:
        """The rows are the kept ones, with their row ids and identities, and a copy of the first ones at the offset."""
        assert bag(row for row in rows if _id(row) < offset) == bag(kept)
        fresh = self.table.identities + ROW_IDS
        copies = [{**row, "id": _id(row) + offset} for row in first]
        assert bag((row for row in rows if _id(row) >= offset), without=fresh) == bag(copies, without=fresh)

    def maintain(self, first: list[Row]) -> None:
        """Has lakesql rewrite every row several times, and add a copy at 100."""
        t, start = self.name, log.latest(self.root)
        if not self.table.append_only:
            self.lakesql.script(f"OPTIMIZE {t}; {self.copy(first, 900)}; RESTORE {t} TO VERSION AS OF {start}")
        reorder = f"OPTIMIZE {t} FULL" if "clustering" in self.table.features else f"OPTIMIZE {t} ZORDER BY (id)"
        self.lakesql.script(f"REORG TABLE {t} APPLY (PURGE); {self.copy(first, 100)}; OPTIMIZE {t}; {reorder}")

    def discard_history(self) -> None:
        """Leaves only lakesql's checkpoint and the data files that lakesql thinks are needed."""
        self.lakesql.script(f"VACUUM {self.name} RETAIN 0 HOURS; CHECKPOINT {self.name}", *NO_RETENTION_CHECK)
        log.leave_only_checkpoint(self.root)
        self.spark.forget(self.root)

    def start_in_spark(self) -> list[Row]:
        for sql in self.fill(self.table.statements):
            self.spark.run(sql)
        return self.read()

    def start_in_lakesql(self) -> list[Row]:
        for sql in self.fill(self.table.spark_first):
            self.spark.run(sql)
        self.lakesql.script(";".join(self.fill(self.table.statements)))
        rows = self.read()
        assert bag(rows, without=ROW_IDS) == bag(self.spark.rows(self.table.holds))
        return rows

    def take_turns(self, first: list[Row]) -> None:
        """lakesql maintains, Spark reads and writes, and lakesql reads."""
        assert set(self.table.features) <= log.features(self.root)
        version, first_files = log.latest(self.root), self._data_files()
        first_changes = self.changes() if self.table.change_feed else []

        self.maintain(first)
        if self.table.change_feed:
            rows = self.lakesql.rows(f"SELECT * FROM {self.name}")
            feed.check(self.root, self.changes(), rows, first_changes, version)
        self.discard_history()
        assert first_files - self._data_files(), "none of the first files was rewritten and deleted"
        maintained = self.read()
        self.check_growth(maintained, first, first, 100)

        self.spark.run(self.copy(first, 200))
        if not self.table.append_only:
            # The predicate makes Spark rely on lakesql's statistics, and the DELETE edits one of lakesql's files.
            self.spark.run(f"DELETE FROM {self.name} WHERE id = 103")
            maintained = [row for row in maintained if _id(row) != 103]
        self.check_growth(self.read(), maintained, first, 200)

    def _data_files(self) -> set[Path]:
        return {path for path in self.root.rglob("*.parquet") if "_delta_log" not in path.parts}


def _id(row: Row) -> int:
    return int(str(row["id"]))
