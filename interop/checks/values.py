"""Two small tables, v and u, with a column of every type: ordinary values, NULL, NaN and each type's limits."""

import random

ROWS, PARTS = 14, 4

_WIDEST = "9999999999999999999999999999.9999999999"

# Each column's type and values, parted by " ; ". The rest of its rows are NULL.
COLUMNS = {
    "k": ("INT", "1 ; 2 ; 2 ; 3 ; 0 ; -1 ; 1 ; 2 ; 5 ; -2 ; NULL ; 3"),
    "g": ("STRING", "'a' ; 'b' ; 'a' ; NULL ; 'B' ; 'c d' ; 'b' ; 'a' ; 'é' ; 'b' ; 'a' ; 'c d'"),
    "b": ("BOOLEAN", "true ; false ; true ; true ; false ; NULL ; false ; true ; false ; true ; false ; true"),
    "y": ("TINYINT", "1 ; -3 ; 0 ; 127 ; -128 ; 7 ; -1 ; 2 ; 100 ; 15 ; 1 ; -25"),
    "h": ("SMALLINT", "2 ; 300 ; -7 ; 32767 ; -32768 ; 0 ; -1 ; 128 ; 2 ; 1250 ; -45 ; 9"),
    "i": ("INT", "3 ; -10 ; 7 ; 2147483647 ; -2147483648 ; 1 ; 0 ; -1 ; 16777217 ; 3 ; 65 ; 86400"),
    "l": (
        "BIGINT",
        "4 ; 1700000000 ; -5 ; 9223372036854775807 ; -9223372036854775808 ; 9007199254740993 ; -1 ; 0 ; 2147483648 ; "
        "3 ; 4 ; 255",
    ),
    "f": (
        "FLOAT",
        "1.5 ; -2.5 ; 0.1 ; '3.4028235E38' ; '-Infinity' ; 'NaN' ; '-0.0' ; 0 ; 'Infinity' ; '1.4E-45' ; 3 ; 'NaN'",
    ),
    "d": (
        "DOUBLE",
        "2.5 ; 0.1 ; -3.5 ; '1.7976931348623157E308' ; 'NaN' ; 'Infinity' ; 0 ; '-0.0' ; '4.9E-324' ; '-Infinity' ; "
        "'NaN' ; 12345678.915 ; 3",
    ),
    "m": ("DECIMAL(7,2)", "1.25 ; -2.50 ; 0.05 ; 99999.99 ; -99999.99 ; 0 ; 3 ; 0.01 ; -0.5 ; 1.25 ; 127.5 ; 10"),
    "w": (
        "DECIMAL(38,10)",
        f"0.3333333333 ; 7 ; -1.5 ; {_WIDEST} ; -{_WIDEST} ; 0.0000000001 ; 3 ; 0 ; 9223372036854775807.5 ; 7 ; -0.05",
    ),
    "s": (
        "STRING",
        r"'hello world' ; 'a,b,,c' ; '' ; '  pad  ' ; 'Éé😀ß' ; 'a%b_c' ; 'null' ; 'ABC' ; 'x\ny\\z' ; 'a' ; "
        "'abc123def45' ; 'a' ; 'ｚ'",
    ),
    "n": (
        "STRING",
        "'1' ; ' 42 ' ; '-1.5' ; '1e3' ; 'NaN' ; '2147483648' ; 'true' ; '2024-02-29' ; '2024-03-10 02:30:00.5' ; '' ; "
        "'2023-02-29' ; '2024-01-01T00:00:00+05:30' ; '-inf'",
    ),
    "x": ("BINARY", "X'61' ; X'' ; X'00' ; X'FF80' ; X'C3A9' ; X'6162' ; X'61' ; X'7F' ; X'80' ; X'3132'"),
    "dt": (
        "DATE",
        "'2024-02-29' ; '2023-01-31' ; '1970-01-01' ; '9999-12-31' ; '0001-01-01' ; '1582-10-10' ; '1969-12-31' ; "
        "'2021-01-03' ; '2024-12-30' ; '2024-02-29' ; '2024-03-10' ; '2000-11-30'",
    ),
    "ts": (
        "TIMESTAMP",
        "'2024-02-29 13:14:15.456789Z' ; '2024-03-10 07:00:00Z' ; '1970-01-01 00:00:00Z' ; "
        "'9999-12-31 23:59:59.999999Z' ; '0001-01-01 00:00:00Z' ; '1969-12-31 23:59:59.999999Z' ; "
        "'2024-11-03 05:30:00Z' ; '2024-11-03 06:30:00Z' ; '2024-02-29 00:00:00Z' ; '1970-01-01 00:00:00Z' ; "
        "'2023-01-31 12:00:00.1Z'",
    ),
    "nz": (
        "TIMESTAMP_NTZ",
        "'2024-02-29 13:14:15.456789' ; '2024-03-10 02:30:00' ; '2024-11-03 01:30:00' ; '9999-12-31 23:59:59.999999' ; "
        "'0001-01-01 00:00:00' ; '1969-12-31 23:59:59.5' ; '1970-01-01 00:00:00' ; '2024-03-10 02:30:00'",
    ),
    "a": (
        "ARRAY<INT>",
        "array(1, 2, 3) ; array() ; array(NULL) ; array(2147483647, -2147483648) ; array(3, NULL, 1, 3) ; array(1) ; "
        "array(1, 2, 3) ; array(1, 2) ; array(2, 2)",
    ),
    "mp": ("MAP<STRING,INT>", "map('a', 1, 'b', 2) ; map() ; map('a', NULL) ; map('', 0) ; map('é', -1, 'a', 7)"),
    "st": (
        "STRUCT<p:INT,q:STRING>",
        "struct(1, 'a') ; struct(NULL, 'b') ; struct(2, NULL) ; struct(1, 'a') ; struct(1, '') ; struct(NULL, NULL)",
    ),
}

_WHOLE, _FRACTIONAL, _TIMES = ("y", "h", "i", "l"), ("f", "d", "m", "w"), ("dt", "ts", "nz")
_ATOMIC = ("b", *_WHOLE, *_FRACTIONAL, "s", "x", *_TIMES)

# What a word in braces stands for in a template.
GROUPS = {
    "whole": _WHOLE,
    "number": _WHOLE + _FRACTIONAL,
    "real": ("i", "d", "m"),
    "time": _TIMES,
    "atomic": _ATOMIC,
    "ordered": (*_ATOMIC, "a", "st"),
    "any": (*_ATOMIC, "a", "st", "mp"),
    "type": tuple(COLUMNS[name][0] for name in _ATOMIC),
}


def _query(shuffle: random.Random | None) -> str:
    columns = [[str(row) for row in range(ROWS)], [str(row % PARTS) for row in range(ROWS)]]
    for kind, listed in COLUMNS.values():
        values = listed.split(" ; ")
        values += ["NULL"] * (ROWS - len(values))
        if shuffle:
            shuffle.shuffle(values)
        columns.append([f"CAST({value} AS {kind})" for value in values])
    rows = ", ".join(f"({', '.join(row)})" for row in zip(*columns, strict=True))
    return f"SELECT * FROM VALUES {rows} AS given(id, part, {', '.join(COLUMNS)})"


# The query of each table. Both have the same values in each column, on different rows.
TABLES = {"v": _query(None), "u": _query(random.Random(1))}
