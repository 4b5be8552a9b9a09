"""Asks lakesql and Spark the same questions about the tables of values.py, and lists where they differ.

A statement costs Spark far more than an expression does. So lakesql answers first, one expression at a time; Spark
then gets those that worked in a few wide SELECTs, and each of the others alone, to see that it fails there too.
"""

import base64
import math
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

from checks.values import PARTS, ROWS
from engines.lakesql import Lakesql
from engines.rows import Failure, Row, bag
from engines.spark import Spark

EXPRESSIONS_PER_SELECT, QUERIES_PER_PROCESS, AT_ONCE = 60, 200, 4
_UNKNOWN = re.compile(r".*\[(UNRESOLVED_|PARSE_SYNTAX_ERROR)")
# Go and Java may round these differently in the last digits.
_INEXACT = re.compile(r"\b(exp|ln|log\w*|pow|power|degrees|radians|std\w*|var\w*)\(")


@dataclass(frozen=True)
class Shape:
    """A kind of SELECT. An expression's value for one key does not depend on the rows of other keys."""

    key: str
    keys: range
    label: str
    tail: str = ""

    def select(self, expressions: Sequence[str], keys: Sequence[int]) -> str:
        """Returns each expression's type and text. The text travels as bytes, because it need not be UTF-8."""
        inner = ", ".join(f"{expression} AS c{n}" for n, expression in enumerate(expressions))
        outer = ", ".join(
            f"typeof(c{n}) AS t{n}, CAST(CAST(c{n} AS STRING) AS BINARY) AS c{n}" for n in range(len(expressions))
        )
        where = f"{self.key} IN ({', '.join(map(str, keys))})"
        return f"SELECT label, {outer} FROM (SELECT {self.label} AS label, {inner} FROM v WHERE {where} {self.tail})"


SCALAR = Shape("id", range(ROWS), "id")
AGGREGATE = Shape("part", range(PARTS), "part", "GROUP BY part")
WINDOW = Shape("part", range(PARTS), "id")


@dataclass(frozen=True)
class Referee:
    lakesql: Lakesql
    spark: Spark
    flags: tuple[str, ...] = ()

    def ask_lakesql(self, queries: Sequence[str]) -> list[list[Row] | Failure]:
        chunks = [queries[start : start + QUERIES_PER_PROCESS] for start in range(0, len(queries), QUERIES_PER_PROCESS)]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            return list(chain.from_iterable(pool.map(lambda chunk: self.lakesql.outcomes(chunk, *self.flags), chunks)))

    def expressions(self, shape: Shape, expressions: Sequence[str]) -> tuple[list[str], set[str]]:
        """Returns the differences, and the expressions that have a value for some key."""
        ours: dict[str, list[Row]] = defaultdict(list)
        working: dict[str, list[int]] = defaultdict(list)
        failing: dict[str, list[tuple[int, Failure]]] = defaultdict(list)
        differences: list[str] = []
        singles: list[tuple[str, int]] = []
        unique = list(dict.fromkeys(expressions))
        for expression, whole in zip(
            unique, self.ask_lakesql([shape.select([e], shape.keys) for e in unique]), strict=True
        ):
            if not isinstance(whole, Failure):
                ours[expression], working[expression] = whole, list(shape.keys)
            elif _UNKNOWN.match(whole.message):
                differences.append(f"{expression}: {whole.message}")
            elif whole.message.startswith("[DATATYPE_MISMATCH"):
                failing[expression].append((0, whole))
            else:
                singles += [(expression, key) for key in shape.keys]
        for (expression, key), single in zip(
            singles, self.ask_lakesql([shape.select([e], [key]) for e, key in singles]), strict=True
        ):
            if isinstance(single, Failure):
                failing[expression].append((key, single))
            else:
                ours[expression] += single
                working[expression].append(key)

        alike: dict[tuple[int, ...], list[str]] = defaultdict(list)
        for expression, keys in working.items():
            alike[tuple(keys)].append(expression)
        checks = [
            self._values(shape, group[start : start + EXPRESSIONS_PER_SELECT], shared, ours)
            for shared, group in alike.items()
            for start in range(0, len(group), EXPRESSIONS_PER_SELECT)
        ]
        checks += [self._failure(shape, expression, failures) for expression, failures in failing.items()]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            differences += chain.from_iterable(pool.map(lambda check: list(check), checks))
        return differences, set(working)

    def _failure(self, shape: Shape, expression: str, failures: list[tuple[int, Failure]]) -> Iterator[str]:
        """One failing key stands for all, and different expressions choose different ones."""
        key, failure = failures[zlib.crc32(expression.encode()) % len(failures)]
        if not self.spark.fails(shape.select([expression], [key])):
            yield f"{expression} at {shape.key} {key}: only lakesql fails: {failure.message}"

    def _values(self, shape: Shape, group: list[str], keys: Sequence[int], ours: dict[str, list[Row]]) -> Iterator[str]:
        theirs = self.spark.plain_outcome(shape.select(group, keys))
        if not isinstance(theirs, Failure):
            for n, expression in enumerate(group):
                got = {row["label"]: _cell(row, 0) for row in ours[expression]}
                want = {row["label"]: _cell(row, n) for row in theirs}
                wrong = [at for at in got | want if not _same(expression, got.get(at), want.get(at))]
                if wrong or len(ours[expression]) != len(theirs):
                    shown = "; ".join(f"at {at} lakesql {got.get(at)}, Spark {want.get(at)}" for at in wrong[:2])
                    yield f"{expression}: {shown}"
        elif len(group) == 1:
            yield f"{group[0]}: only Spark fails: {theirs.message}"
        else:
            yield from self._values(shape, group[: len(group) // 2], keys, ours)
            yield from self._values(shape, group[len(group) // 2 :], keys, ours)

    def query(self, sql: str, in_order: bool = False) -> str | None:
        """Returns how the rows, names or types of a query differ, if they do. It must work in both engines."""
        theirs = self.spark.outcome(sql)
        if isinstance(theirs, Failure):
            return f"{sql}\n  Spark fails: {theirs.message}"
        want, types = theirs
        typed = ", ".join(f"typeof(`{name}`) AS `{name}`" for name in types)
        got, got_types = self.ask_lakesql([sql, f"SELECT {typed} FROM ({sql}) LIMIT 1"])
        for outcome in (got, got_types):
            if isinstance(outcome, Failure):
                return f"{sql}\n  only lakesql fails: {outcome.message}"
        assert isinstance(got, list) and isinstance(got_types, list)
        if bag(got) != bag(want):
            extra, missing = sorted(set(bag(got)) - set(bag(want))), sorted(set(bag(want)) - set(bag(got)))
            return f"{sql}\n  lakesql has {len(got)} rows, {extra[:2]}\n  Spark has {len(want)} rows, {missing[:2]}"
        if in_order and got != want:
            return f"{sql}\n  lakesql's order is {got}\n  Spark's is {want}"
        if got and (got_types != [types] or list(got[0]) != list(types)):
            return f"{sql}\n  lakesql's columns are {list(got[0])} of {got_types}\n  Spark's are {types}"
        return None


Cell = tuple[str, bytes | None]


def _cell(row: Row, n: int) -> Cell:
    text = row[f"c{n}"]
    return str(row[f"t{n}"]), None if text is None else base64.b64decode(str(text))


def _same(expression: str, ours: Cell | None, theirs: Cell | None) -> bool:
    if ours is None or theirs is None or ours[0] != theirs[0] or ours[1] is None or theirs[1] is None:
        return ours == theirs
    if ours == theirs or ours[0] not in ("float", "double"):
        return ours == theirs
    # Java 17 sometimes prints more digits than a number needs.
    a, b, width = float(ours[1]), float(theirs[1]), ours[0][0]
    if _INEXACT.search(expression) and math.isclose(a, b, rel_tol=1e-13):
        return True
    return struct.pack(width, a) == struct.pack(width, b)
