"""The same statements on twin tables, one changed by Spark and one by lakesql, leave the same rows and changes."""

import os
import shutil

import pytest

from checks import log
from checks.generate import Generator
from checks.tables import properties
from checks.values import TABLES
from engines.rows import Failure, bag

SEED = int(os.environ.get("LAKESQL_SEED", "1"))
# Otherwise Spark's change feed passes dates through java.sql.Date, which has no 1582-10-10.
PROLEPTIC_DATES = {"spark.sql.datetime.java8API.enabled": "true"}
PLAIN = ""
RICH = "PARTITIONED BY (b) " + properties(
    enableDeletionVectors="true", enableChangeDataFeed="true", enableRowTracking="true"
)

WRITTEN = (
    "DELETE FROM {t} WHERE d > 1E308 AND k <> 0 OR ts = TIMESTAMP'2024-02-29 13:14:15.456789'",
    "UPDATE {t} SET b = NOT b, st.p = k, m = m / 3, y = 2.9, a = array(k), s = g, g = s WHERE k IN (2, NULL) OR f = 0",
    """MERGE INTO {t} t USING (SELECT * FROM u WHERE id < 9) u ON t.id = u.id
       WHEN MATCHED AND t.k < 0 THEN DELETE WHEN MATCHED AND u.b THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
       WHEN NOT MATCHED BY SOURCE AND t.k IS NULL THEN UPDATE SET s = 'unmatched'
       WHEN NOT MATCHED BY SOURCE AND t.id = 9 THEN DELETE""",
)
MUST_FAIL = (
    "UPDATE {t} SET y = id * 100",
    "MERGE INTO {t} t USING u ON t.part = u.part WHEN MATCHED THEN UPDATE SET s = u.s",
    "INSERT INTO {t} REPLACE WHERE id < 3 SELECT * FROM u",
)
LAST = (
    "INSERT INTO {t} REPLACE WHERE id < 3 SELECT * FROM u WHERE id < 2",
    "DELETE FROM {t} WHERE b",
)


class Twins:
    def __init__(self, lakesql, spark, clauses):
        self.lakesql, self.spark = lakesql, spark.new_session(PROLEPTIC_DATES)
        self.spark.view("u", TABLES["u"])
        lakesql.script(f"CREATE TABLE u AS {TABLES['u']}; CREATE TABLE ours {clauses} AS {TABLES['v']}")
        self.roots = lakesql.warehouse / "ours", lakesql.warehouse / "theirs"
        shutil.copytree(*self.roots)
        self.ours, self.theirs = (f"delta.`{root}`" for root in self.roots)
        # The statement that made each version of each twin. One that changes nothing need not commit.
        self.steps = {self.ours: {0: "CREATE"}, self.theirs: {0: "CREATE"}}

    def change(self, sql, fails=False):
        (got,) = self.lakesql.outcomes([sql.replace("{t}", self.ours)])
        want = self.spark.plain_outcome(sql.replace("{t}", self.theirs))
        assert (isinstance(got, Failure), isinstance(want, Failure)) == (fails, fails), (sql, got, want)
        if not fails and not sql.startswith("INSERT"):
            assert {name: got[0][name] for name in want[0]} == want[0], sql
        ours, theirs = self.lakesql.script(f"SELECT * FROM {self.ours}; SELECT * FROM {self.theirs}")
        assert bag(ours) == bag(theirs), sql
        for name, root in zip(self.steps, self.roots, strict=True):
            self.steps[name].setdefault(log.latest(root), sql)

    def feed(self, engine, name):
        rows = engine.rows(f"SELECT * EXCEPT (_commit_timestamp) FROM table_changes('{name}', 0)")
        return bag({**row, "_commit_version": self.steps[name][row["_commit_version"]]} for row in rows)

    def rows_that_kept_their_ids(self, name):
        first, last = (
            self.spark.plain_outcome(f"SELECT id, _metadata.row_id FROM {name} {version}")
            for version in ("VERSION AS OF 0", "")
        )
        assert len({row["row_id"] for row in last}) == len(last)
        return bag(row for row in last if row in first)


@pytest.mark.parametrize("clauses", [PLAIN, RICH], ids=["plain", "vectors_feed_row_ids"])
def test_twin_tables_stay_alike(lakesql, spark, clauses):
    twins, generator = Twins(lakesql, spark, clauses), Generator(SEED + len(clauses))
    for sql in WRITTEN:
        twins.change(sql)
    for sql in MUST_FAIL if clauses == PLAIN else ():
        twins.change(sql, fails=True)
    for sql in [generator.change() for _ in range(3)] + list(LAST):
        twins.change(sql)

    rows = twins.spark.rows(f"SELECT * FROM {twins.theirs}")
    assert rows
    assert bag(twins.spark.rows(f"SELECT * FROM {twins.ours}")) == bag(rows)
    if clauses == RICH:
        feed = twins.feed(twins.spark, twins.theirs)
        assert twins.feed(twins.spark, twins.ours) == feed
        assert twins.feed(lakesql, twins.ours) == feed
        assert twins.feed(lakesql, twins.theirs) == feed
        assert twins.rows_that_kept_their_ids(twins.ours) == twins.rows_that_kept_their_ids(twins.theirs) != []


@pytest.mark.parametrize("clauses", [PLAIN, RICH], ids=["plain", "vectors_feed_row_ids"])
def test_generated_changes_touch_the_rows_that_spark_selects(lakesql, spark, clauses):
    generator, session = Generator(SEED), spark.new_session({})
    changes = [(generator.predicate(), generator.expression("text", 2)) for _ in range(40)]
    session.view("v", TABLES["v"])
    columns = ", ".join(f"{where} AS p{n}, if({where}, {text}, s) AS s{n}" for n, (where, text) in enumerate(changes))
    want = session.plain_outcome(f"SELECT id, {columns} FROM v")

    lakesql.script(f"CREATE TABLE v {clauses} AS {TABLES['v']}")
    for n, (where, text) in enumerate(changes):
        then = "SELECT id, s FROM v; RESTORE v TO VERSION AS OF 0"
        _, updated, _ = lakesql.script(f"UPDATE v SET s = {text} WHERE {where}; {then}")
        assert bag(updated) == bag({"id": row["id"], "s": row[f"s{n}"]} for row in want), (where, text)
        _, kept, _ = lakesql.script(f"DELETE FROM v WHERE {where}; {then}")
        assert sorted(row["id"] for row in kept) == [row["id"] for row in want if not row[f"p{n}"]], where
