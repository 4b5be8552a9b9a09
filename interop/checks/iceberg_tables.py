"""Iceberg tables that between them use every format, kind of delete, transform, evolution and column type."""

from dataclasses import dataclass

from checks.tables import AWKWARD_ROWS, NESTED_ROWS, VARIANT_ROWS
from engines.equality_deletes import EqualityDelete


@dataclass(frozen=True)
class Table:
    """How to make a table {t}. Its ids are unique, below 50, and include 1, 2, 3 and 5.

    Changes of columns are followed by one of rows, since a tag and a RESTORE have the columns of their snapshot.
    """

    name: str
    catalog: str
    format: int
    steps: tuple[str | EqualityDelete, ...]
    # Conditions that some rows meet and some do not, and by which Spark skips files.
    filters: tuple[str, ...]
    # The kinds of delete file that it has when lakesql has changed rows, as content and file format.
    deletes: tuple[tuple[int, str], ...] = ()
    variants: tuple[str, ...] = ()
    # Whether pyiceberg can read the table too.
    pyiceberg: bool = True
    # For a table that lakesql makes: a query for the rows that it must hold.
    holds: str = ""


POSITIONS, VECTORS, EQUALITIES = (1, "PARQUET"), (1, "PUFFIN"), (2, "PARQUET")
MERGE_ON_READ = ", ".join(f"'write.{change}.mode' = 'merge-on-read'" for change in ["delete", "update", "merge"])

EVERY_TYPE = f"SELECT *, CAST(at AS TIMESTAMP_NTZ) AS local FROM ({AWKWARD_ROWS})"
AWKWARD_FILTERS = (
    "p = '#?:+*~[x]'",
    "p IS NULL",
    "day < DATE'1000-01-01'",
    "big = 9007199254740993",
    "f = CAST('NaN' AS FLOAT)",
    "d < 0",
    "amount = -99999.99",
    "wide < 0",
    "text > 'éééééééééééééééé'",
    "text = ''",
    "bytes = X'00FF80'",
    "at = TIMESTAMP'1969-12-31 23:59:59.456789'",
    "local > TIMESTAMP_NTZ'9999-12-31 23:59:59'",
    "nest.x = 5",
)


def create(partitions: str, version: int, rows: str, merge_on_read: bool = False) -> str:
    clause = f"PARTITIONED BY ({partitions})" if partitions else ""
    properties = f"'format-version' = '{version}'" + (f", {MERGE_ON_READ}" if merge_on_read else "")
    return f"CREATE TABLE {{t}} USING iceberg {clause} TBLPROPERTIES ({properties}) AS {rows}"


WRITTEN_BY_SPARK = (
    Table(
        "every_type",
        "path",
        1,
        (
            create("p, flag, years(day), truncate(100, amount)", 1, EVERY_TYPE),
            # Format 1 keeps the field, with the void transform.
            "ALTER TABLE {t} DROP PARTITION FIELD flag",
        ),
        AWKWARD_FILTERS,
    ),
    Table(
        "evolved_with_equality_deletes",
        "sqlite",
        2,
        (
            create("", 2, f"SELECT *, int(id) AS n, float(id / 10) AS f, 1.5 AS amount FROM ({NESTED_ROWS})", True),
            EqualityDelete({"id": [4, 20]}),
            "ALTER TABLE {t} ADD PARTITION FIELD p",
            "INSERT INTO {t} SELECT id + 20, p, nullif(name, 'n6'), s, m, at, n, f, amount FROM {t} WHERE id < 10",
            EqualityDelete({"name": ["n7", "n8", None], "p": [0, 0, 0]}, "p=0"),
            "ALTER TABLE {t} RENAME COLUMN name TO `full name`",
            "ALTER TABLE {t} DROP COLUMN s.b",
            "ALTER TABLE {t} ADD COLUMNS (name STRING, s.b INT)",
            "ALTER TABLE {t} ALTER COLUMN n TYPE BIGINT",
            "ALTER TABLE {t} ALTER COLUMN f TYPE DOUBLE",
            "ALTER TABLE {t} ALTER COLUMN amount TYPE DECIMAL(20, 1)",
            "ALTER TABLE {t} ALTER COLUMN at FIRST",
            "ALTER TABLE {t} REPLACE PARTITION FIELD p WITH bucket(2, n)",
            "DELETE FROM {t} WHERE id IN (9, 21)",
        ),
        ("n = 5", "p = 1", "f > 1", "`full name` = 'n8'", "s.a = 2"),
        deletes=(POSITIONS, EQUALITIES),
        pyiceberg=False,  # it refuses equality deletes
    ),
    Table(
        "vectors_and_lineage",
        "rest",
        3,
        (
            create("bucket(2, id), hours(at)", 3, NESTED_ROWS, True),
            "UPDATE {t} SET name = 'changed' WHERE id IN (2, 7)",
            "DELETE FROM {t} WHERE id IN (4, 9)",
        ),
        ("id = 95", "id IN (1, 107)", "at > timestamp_seconds(8)", "name LIKE 'ch%'"),
        deletes=(VECTORS,),
    ),
    Table(
        "upgraded_with_variant",
        "path",
        3,
        (
            create("", 2, "SELECT id FROM range(8, 16, 1, 1)", True),
            "DELETE FROM {t} WHERE id = 9",
            "ALTER TABLE {t} SET TBLPROPERTIES ('format-version' = '3')",
            "ALTER TABLE {t} ADD COLUMN v VARIANT",
            f"INSERT INTO {{t}} {VARIANT_ROWS}",
        ),
        ("id > 110", "v IS NULL"),
        deletes=(POSITIONS, VECTORS),
        variants=("v",),
        pyiceberg=False,  # it has no variants
    ),
)

WRITTEN_BY_LAKESQL = (
    Table(
        "created",
        "rest",
        2,
        (create("truncate(2, text), bucket(3, wide), months(at), days(local), bytes", 2, EVERY_TYPE, True),),
        AWKWARD_FILTERS,
        holds=EVERY_TYPE,
    ),
    Table(
        "partitioned_by_every_type",
        "sqlite",
        2,
        (create("flag, tiny, big, f, d, amount, day, at, local, text, nest.x", 2, EVERY_TYPE),),
        AWKWARD_FILTERS,
        holds=EVERY_TYPE,
    ),
    Table(
        "created_and_altered",
        "path",
        3,
        (
            create("p", 3, "SELECT id, id % 2 AS p, named_struct('a', id, 'b', 'x') AS s FROM range(10)", True),
            "ALTER TABLE {t} RENAME COLUMN p TO part",
            "ALTER TABLE {t} DROP COLUMN s.b",
            "ALTER TABLE {t} ADD COLUMNS (name STRING, s.b INT)",
            "DELETE FROM {t} WHERE id = 9",
            "ALTER TABLE {t} ALTER COLUMN s.b TYPE BIGINT, name FIRST, name COMMENT 'added'",
            """MERGE WITH SCHEMA EVOLUTION INTO {t} t USING (SELECT 1L AS id, 7 AS extra) n ON t.id = n.id
                 WHEN MATCHED THEN UPDATE SET *""",
        ),
        ("part = 1", "s.a > 7"),
        deletes=(VECTORS,),
        holds="""SELECT id, id % 2 AS part, named_struct('a', id, 'b', NULL) AS s, NULL AS name,
                   IF(id = 1, 7, NULL) AS extra FROM range(9)""",
    ),
)
