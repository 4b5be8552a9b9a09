"""Tables that between them use every Delta feature that Spark writes. Commits are slow, so features share a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Table:
    """How to make a table {t} in the directory {root}, and what is special about it. Its ids are unique, below 100."""

    name: str
    statements: tuple[str, ...]
    # Features that the protocol must have. They also choose the checks, such as that of row ids.
    features: tuple[str, ...] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    # Columns that an INSERT leaves to the engine, and that have the same value in a copy of a row.
    computed: tuple[str, ...] = ()
    # Columns that get a new, unique value in every inserted row.
    identities: tuple[str, ...] = ()
    # Variant columns. Their bytes may differ, so Spark compares them as JSON text.
    variants: tuple[str, ...] = ()
    append_only: bool = False
    change_feed: bool = False
    # Whether delta-rs can read the table too.
    delta_rs: bool = True
    # For a table that lakesql makes or alters: what Spark runs first, and a query for the rows that it must hold.
    spark_first: tuple[str, ...] = ()
    holds: str = ""


def properties(**values: object) -> str:
    return "TBLPROPERTIES (" + ", ".join(f"'delta.{key}' = '{value}'" for key, value in values.items()) + ")"


def supported(*features: str) -> dict[str, str]:
    return {f"feature.{name}": "supported" for name in features}


AWKWARD_ROWS = r"""
SELECT id, p, day, tiny, small, big, f, d, amount, wide, text, bytes, flag, at, list, pairs, nest FROM VALUES
  (1, 'a b/c=d%20', DATE'2026-01-01', -128Y, -32768S, -9223372036854775808L,
   CAST('NaN' AS FLOAT), CAST('-Infinity' AS DOUBLE),
   -99999.99, 9999999999999999999999999999.9999999999, '', X'', true, TIMESTAMP'0001-01-01 00:00:00',
   array(), map(), named_struct('x', 1, 'deep', array(named_struct('y', 'z'), named_struct('y', NULL)))),
  (2, 'a b/c=d%20', DATE'2026-01-01', 127Y, 32767S, 9223372036854775807L, -0.0F, 4.9E-324D,
   0.01, -0.0000000001, concat(repeat('é', 40), '\n"\\😀'), X'00FF80', false, TIMESTAMP'9999-12-31 23:59:59.999999',
   array(1, NULL), map('k', NULL, '', 1.5D), named_struct('x', NULL, 'deep', array(NULL))),
  (3, 'a b/c=d%20', DATE'2026-01-01', 0Y, 0S, 9007199254740993L, 3.4E38F, CAST('NaN' AS DOUBLE),
   0, 0, 'null', X'C3', true, TIMESTAMP'1969-12-31 23:59:59.456789',
   array(NULL), map('é', -0.0D), named_struct('x', 3, 'deep', NULL)),
  (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (5, '#?:+*~[x]', DATE'0001-01-01', 1Y, 1S, 1L, 0.1F, 0.1D, 1, 1, ' ', X'01', false, TIMESTAMP'1582-10-10 12:00:00',
   array(5), map('a', 1D), named_struct('x', 5, 'deep', array()))
AS v(id, p, day, tiny, small, big, f, d, amount, wide, text, bytes, flag, at, list, pairs, nest)"""

NESTED_COLUMNS = """
id BIGINT, p BIGINT, name STRING, s STRUCT<a: BIGINT, b: ARRAY<BIGINT>>, m MAP<STRING, STRUCT<c: BIGINT>>,
at TIMESTAMP"""
NESTED_ROWS = """
SELECT id, id % 2 AS p, concat('n', id) AS name, named_struct('a', id * 7 % 5, 'b', array(id, NULL)) AS s,
  map('k', named_struct('c', id)) AS m, timestamp_micros(id * 1000001) AS at
FROM range(0, 12, 1, 1)"""

FLAT_ROWS = "SELECT id, id % 2 AS p, concat('n', id) AS name, timestamp_micros(id) AS at FROM range(0, 12, 1, 1)"

NARROW_ROWS = """
SELECT id, int(id % 2) AS p, tinyint(id) AS n, float(id / 10) AS f, CAST(id / 4 AS DECIMAL(4, 2)) AS amount,
  date_add(DATE'1969-12-30', int(id)) AS day, array(named_struct('x', int(id))) AS nest
FROM range(0, 6, 1, 1)"""

VARIANT_ROWS = """
SELECT id, CASE id % 4 WHEN 0 THEN parse_json('[1, "x", null]') WHEN 1 THEN NULL
  ELSE parse_json(concat('{"a": ', id, ', "b": {"c": "é"}, "d": 1.50}')) END AS v
FROM range(0, 8, 1, 1)"""

ANCIENT_ROWS = """
SELECT *, array(named_struct('day', day, 'at', at)) AS nest FROM VALUES
  (1, DATE'0001-01-01', TIMESTAMP'0001-01-01 00:00:00'),
  (2, DATE'1000-02-28', TIMESTAMP'1000-02-28 01:02:03.000004'),
  (3, DATE'1582-10-04', TIMESTAMP'1582-10-04 23:59:59.999999'),
  (4, DATE'1582-10-15', TIMESTAMP'1899-12-31 23:59:59'),
  (5, DATE'9999-12-31', TIMESTAMP'9999-12-31 23:59:59.999999')
AS v(id, day, at)"""


def create(clauses: str, rows: str, **values: object) -> str:
    return f"CREATE TABLE {{t}} USING delta {clauses} {properties(**values) if values else ''} AS {rows}"


WRITTEN_BY_SPARK = (
    Table("awkward_values", (create("PARTITIONED BY (p, day)", AWKWARD_ROWS),)),
    Table(
        "legacy_calendar_append_only",
        (
            create("", ANCIENT_ROWS, appendOnly="true"),
            "SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS",
            "INSERT INTO {t} SELECT id + 10, day, at, nest FROM {t}",
        ),
        features=("appendOnly",),
        settings={
            "spark.sql.parquet.outputTimestampType": "INT96",
            "spark.sql.parquet.datetimeRebaseModeInWrite": "LEGACY",
            "spark.sql.parquet.int96RebaseModeInWrite": "LEGACY",
        },
        append_only=True,
        delta_rs=False,  # it ignores the legacy calendar
    ),
    Table(
        "deletion_vectors_row_ids_change_feed",
        (
            f"CREATE TABLE {{t}} ({NESTED_COLUMNS}) USING delta PARTITIONED BY (p) "
            + properties(
                enableDeletionVectors="true",
                enableRowTracking="true",
                enableChangeDataFeed="true",
                enableInCommitTimestamps="true",
                **{"columnMapping.mode": "name"},
            ),
            f"INSERT INTO {{t}} {NESTED_ROWS}",
            "UPDATE {t} SET name = 'changed' WHERE id IN (2, 3)",
            "DELETE FROM {t} WHERE id IN (4, 9)",
        ),
        features=(
            "deletionVectors",
            "rowTracking",
            "domainMetadata",
            "changeDataFeed",
            "inCommitTimestamp",
            "columnMapping",
        ),
        change_feed=True,
    ),
    Table(
        "clustering_v2_checkpoints",
        (
            create(
                "CLUSTER BY (name, s.a)",
                NESTED_ROWS,
                enableDeletionVectors="true",
                enableRowTracking="true",
                checkpointPolicy="v2",
                checkpointInterval=1,
                **{"columnMapping.mode": "id"},
                **supported("vacuumProtocolCheck", "checkpointProtection"),
            ),
            "DELETE FROM {t} WHERE id IN (1, 7)",
        ),
        features=("clustering", "v2Checkpoint", "rowTracking", "vacuumProtocolCheck", "checkpointProtection"),
    ),
    Table(
        "column_rules",
        (
            """CREATE TABLE {t} (
                 id BIGINT NOT NULL, serial BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY -3),
                 at TIMESTAMP, day DATE GENERATED ALWAYS AS (CAST(at AS DATE)), status STRING DEFAULT 'new'
               ) USING delta PARTITIONED BY (day) """
            + properties(**supported("allowColumnDefaults"), **{"constraints.known": "id >= 0 AND at IS NOT NULL"}),
            "INSERT INTO {t} (id, at) SELECT id, timestamp_seconds(id * 20000) FROM range(0, 8, 1, 1)",
        ),
        features=("invariants", "checkConstraints", "generatedColumns", "identityColumns", "allowColumnDefaults"),
        computed=("day", "status"),
        identities=("serial",),
    ),
    Table(
        "widened_types",
        (
            create(
                "PARTITIONED BY (p)",
                NARROW_ROWS,
                enableTypeWidening="true",
                **supported("timestampNtz"),
            ),
            """INSERT INTO {t} SELECT 50L AS id, 1 AS p, 5000000000L AS n, 0.1D AS f,
                 1234567.8912 AS amount, TIMESTAMP_NTZ'2026-03-29 02:30:00.000001' AS day,
                 array(named_struct('x', 5000000000L)) AS nest""",
        ),
        features=("typeWidening", "timestampNtz"),
        settings={
            "spark.databricks.delta.typeWidening.allowAutomaticWidening": "ALWAYS",
            "spark.databricks.delta.schema.autoMerge.enabled": "true",
        },
        delta_rs=False,
    ),
    Table(
        "variant_and_previews",
        (
            create(
                "PARTITIONED BY (p)",
                f"SELECT *, id % 2 AS p FROM ({VARIANT_ROWS})",
                **supported("variantType-preview", "typeWidening-preview", "materializePartitionColumns"),
            ),
        ),
        features=("variantType-preview", "typeWidening-preview", "materializePartitionColumns"),
        variants=("v",),
        delta_rs=False,
    ),
    Table(
        "shredded_variant",
        (create("", VARIANT_ROWS, enableVariantShredding="true"),),
        features=("variantType", "variantShredding-preview"),
        variants=("v",),
        delta_rs=False,
    ),
    Table(
        "iceberg_compat_v1",
        (create("PARTITIONED BY (p)", FLAT_ROWS, enableIcebergCompatV1="true"),),
        features=("icebergCompatV1",),
    ),
    Table(
        "iceberg_compat_v2",
        (create("PARTITIONED BY (p)", NESTED_ROWS, enableIcebergCompatV2="true"),),
        features=("icebergCompatV2",),
    ),
    Table(
        "iceberg_compat_v3",
        (create("PARTITIONED BY (p)", NESTED_ROWS, enableIcebergCompatV3="true"),),
        features=("icebergCompatV3", "rowTracking"),
    ),
)

PLAIN_ROWS = """
SELECT * FROM VALUES (1L, 0, 'a', named_struct('a', 1, 'b', array('x', NULL))), (2L, 1, NULL, NULL),
  (3L, 0, 'é', named_struct('a', 3, 'b', array('y'))), (4L, 1, '', named_struct('a', NULL, 'b', NULL))
AS v(id, p, name, s)"""

WRITTEN_BY_LAKESQL = (
    Table("created", (create("PARTITIONED BY (p, day)", AWKWARD_ROWS),), holds=AWKWARD_ROWS),
    Table(
        "created_with_features",
        (
            create(
                "CLUSTER BY (name, s.a)",
                PLAIN_ROWS,
                enableDeletionVectors="true",
                enableRowTracking="true",
                enableChangeDataFeed="true",
                enableInCommitTimestamps="true",
                checkpointPolicy="v2",
                **{"columnMapping.mode": "id"},
            ),
        ),
        holds=PLAIN_ROWS,
        features=("clustering", "deletionVectors", "rowTracking", "inCommitTimestamp", "v2Checkpoint", "columnMapping"),
        change_feed=True,
    ),
    Table(
        "converted",
        ("CONVERT TO DELTA parquet.`{root}` PARTITIONED BY (p STRING, day DATE)",),
        spark_first=(
            f"CREATE TABLE plain USING parquet PARTITIONED BY (p, day) LOCATION '{{root}}' AS {AWKWARD_ROWS}",
        ),
        holds=AWKWARD_ROWS,
    ),
    Table(
        "altered",
        (
            "ALTER TABLE {t} SET " + properties(**{"columnMapping.mode": "name"}),
            "ALTER TABLE {t} RENAME COLUMN name TO `full name`",
            "ALTER TABLE {t} RENAME COLUMN p TO part",
            "ALTER TABLE {t} DROP COLUMN s.b",
            "ALTER TABLE {t} ADD COLUMNS (name STRING, s.b INT)",
            "ALTER TABLE {t} SET "
            + properties(enableRowTracking="true", enableInCommitTimestamps="true", enableDeletionVectors="true"),
            "ALTER TABLE {t} ALTER COLUMN s.b FIRST, id SET NOT NULL, name FIRST",
            """MERGE WITH SCHEMA EVOLUTION INTO {t} t USING (SELECT 1L AS id, 7 AS extra) n ON t.id = n.id
                 WHEN MATCHED THEN UPDATE SET *""",
        ),
        spark_first=(create("PARTITIONED BY (p)", PLAIN_ROWS),),
        holds=f"""SELECT id, p AS part, name AS `full name`, NULL AS name, IF(id = 1, 7, NULL) AS extra,
                    IF(s IS NULL, NULL, named_struct('a', s.a, 'b', NULL)) AS s FROM ({PLAIN_ROWS})""",
        features=("columnMapping", "rowTracking", "inCommitTimestamp", "deletionVectors"),
    ),
    Table(
        "widened",
        (
            "ALTER TABLE {t} SET " + properties(enableTypeWidening="true"),
            """ALTER TABLE {t} ALTER COLUMN p TYPE BIGINT, n TYPE SMALLINT, f TYPE DOUBLE, amount TYPE DECIMAL(12, 4),
                 day TYPE TIMESTAMP_NTZ, nest.element.x TYPE DECIMAL(12, 1)""",
            """MERGE WITH SCHEMA EVOLUTION INTO {t} t USING (SELECT 1L AS id, 5000000000L AS n) s ON t.id = s.id
                 WHEN MATCHED THEN UPDATE SET *""",
        ),
        spark_first=(create("PARTITIONED BY (p)", NARROW_ROWS),),
        holds=f"""SELECT id, bigint(p) AS p, IF(id = 1, 5000000000L, n) AS n, double(f) AS f,
                    CAST(amount AS DECIMAL(12, 4)) AS amount, CAST(day AS TIMESTAMP_NTZ) AS day,
                    CAST(nest AS ARRAY<STRUCT<x: DECIMAL(12, 1)>>) AS nest FROM ({NARROW_ROWS})""",
        features=("typeWidening", "timestampNtz"),
        delta_rs=False,
    ),
)
