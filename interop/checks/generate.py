"""Makes SQL over the tables of values.py: every combination in a template, or random statements from a seed."""

import itertools
import random
import re

from checks.values import GROUPS

_PLACE = re.compile(r"\{([^{}]*)\}")


def expand(template: str) -> list[str]:
    """Fills each {group} or {one¦another} in every way. {=} repeats the first place's choice."""
    pieces = _PLACE.split(template)
    places = pieces[1::2]
    choices = [GROUPS.get(place) or place.split("¦") for place in places]
    expanded = []
    for chosen in itertools.product(*choices):
        pieces[1::2] = [chosen[0] if place == "=" else choice for place, choice in zip(places, chosen, strict=True)]
        expanded.append("".join(pieces))
    return expanded


def _rules(text: str) -> list[str]:
    return re.split(r"\s+;\s+", text.strip())


# For each kind of value, its leaves and the ways to build one from others. None can fail, so they suit any clause.
_LEAVES = {
    "bool": _rules("b ; k > 1 ; s IS NULL ; g = 'a' ; d > 0 ; st.p = 1"),
    "int": _rules("y ; h ; i ; l ; k ; k ; 0 ; 2 ; -1 ; st.p ; size(a)"),
    "small": _rules("k ; id ; part ; 1 ; 3 ; st.p"),
    "decimal": _rules("m ; m ; 1.25 ; 0.005 ; -2.5"),
    "double": _rules("d ; f ; 0.5D ; 0D ; CAST('NaN' AS DOUBLE)"),
    "text": _rules("s ; g ; n ; st.q ; 'a' ; ''"),
    "time": _rules("dt ; ts ; DATE'2024-02-29' ; TIMESTAMP'1970-01-01 00:00:00'"),
}
_ANY_KIND = _rules("""
    coalesce({=}, {=}) ; if({bool}, {=}, {=}) ; CASE WHEN {bool} THEN {=} WHEN {bool} THEN {=} END ; nullif({=}, {=}) ;
    greatest({=}, {=}) ; least({=}, {=})""")
_BRANCHES = {
    "bool": _rules("""
        ({bool} AND {bool}) ; ({bool} OR {bool}) ; (NOT {bool}) ; ({int} < {int}) ; ({int} <=> {decimal}) ;
        ({double} >= {double}) ; ({double} = {int}) ; ({decimal} > {double}) ; ({text} <= {text}) ; ({time} < {time}) ;
        ({int} IN (1, 2, {int})) ; ({small} NOT IN (3, {small})) ; ({int} BETWEEN {small} AND {int}) ;
        ({text} LIKE '%a%') ; ({double} IS NULL) ; ({text} IS DISTINCT FROM {text}) ; (w > {decimal}) ;
        (({bool}) IS NOT TRUE)"""),
    "int": _rules(
        "length({text}) ; ({int} % 7) ; ({int} & {int}) ; year({time}) ; try_cast({double} AS INT) ; {small}"
    ),
    "small": _rules("({small} + {small}) ; ({small} - {small}) ; ({small} * {small}) ; abs({small}) ; month({time})"),
    "decimal": _rules("""
        ({decimal} + {decimal}) ; ({decimal} * {small}) ; ({decimal} / 3) ; ({decimal} - {small}) ;
        round({decimal}, 1) ; ({decimal} % 0.7) ; floor({decimal})"""),
    "double": _rules("({double} + {decimal}) ; ({double} * {double}) ; ({int} / 4) ; (- {double}) ; sqrt({double})"),
    "text": _rules("""
        concat({text}, {text}) ; upper({text}) ; substr({text}, {small}, {small}) ; trim({text}) ;
        CAST({int} AS STRING) ; CAST({decimal} AS STRING) ; lpad({text}, {small}, {text})"""),
    "time": _rules("CAST({time} AS DATE) ; date_trunc('month', {time}) ; last_day({time})"),
}
_JOINS = ("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LEFT SEMI JOIN", "LEFT ANTI JOIN")
_SET_OPERATORS = ("UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
_ORDERS = ("", "DESC", "NULLS LAST", "DESC NULLS FIRST")
_FRAMES = (
    "",
    "ROWS 1 PRECEDING",
    "ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING",
    "ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING",
)
# Of 0.0 and -0.0, either may stand for both in a group, so rows show no floating-point key.
_EXACT_KINDS = ("bool", "int", "small", "decimal", "text", "time")


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def expression(self, kind: str = "", depth: int = 3) -> str:
        kind = kind or self.random.choice(list(_LEAVES))
        if depth == 0 or self.random.random() < 0.1:
            return self.random.choice(_LEAVES[kind])
        rule = self.random.choice(_ANY_KIND if self.random.random() < 0.3 else _BRANCHES[kind])
        return _PLACE.sub(lambda place: self.expression(place[1].replace("=", kind), depth - 1), rule)

    def predicate(self) -> str:
        return self.expression("bool", self.random.randint(1, 2))

    def query(self) -> str:
        return self.random.choice((self._join, self._join, self._sets, self._groups, self._window, self._subquery))()

    def change(self) -> str:
        """Returns a DELETE, UPDATE or MERGE of the table {t}."""
        text, some = self.expression("text", 2), f"id % 3 = {self.random.randrange(3)}"
        merge = (
            f"MERGE INTO {{t}} t USING (SELECT id AS uid, s AS us, d AS ud FROM u WHERE {self.predicate()}) ON id = uid"
        )
        return self.random.choice(
            (
                f"DELETE FROM {{t}} WHERE {some} AND {self.predicate()}",
                f"UPDATE {{t}} SET s = {text}, d = {self.expression('double', 2)} WHERE {self.predicate()}",
                f"{merge} WHEN MATCHED AND {self.predicate()} THEN UPDATE SET s = us, n = {text} "
                f"WHEN MATCHED AND {some} THEN DELETE WHEN NOT MATCHED THEN INSERT (id, s, d) VALUES (uid, us, ud)",
            )
        )

    def _side(self, table: str, kind: str) -> str:
        where = f"id % 2 = 0 OR {self.predicate()}"
        return f"(SELECT id, {self.expression(kind, 1)} AS e, k FROM {table} WHERE {where})"

    def _join(self) -> str:
        kind, join = self.random.choice(list(_LEAVES)), self.random.choice(_JOINS)
        on = f"(p.e) {self.random.choice(('=', '=', '<=>', '<'))} (q.e)"
        on += self.random.choice(("", " AND p.k <= q.k", " AND q.k > 0", " AND p.k > 0", " OR p.id = q.id"))
        if "SEMI" in join or "ANTI" in join:
            columns, where = "p.id", ""
        else:
            columns, where = "p.id, q.id AS other", self.random.choice(("", "WHERE q.k IS NULL", "WHERE p.k < 3"))
        return f"SELECT {columns} FROM {self._side('v', kind)} p {join} {self._side('u', kind)} q ON {on} {where}"

    def _sets(self) -> str:
        kind, operator = self.random.choice(_EXACT_KINDS), self.random.choice(_SET_OPERATORS)
        return f"SELECT e FROM {self._side('v', kind)} {operator} SELECT e FROM {self._side('u', kind)}"

    def _groups(self) -> str:
        key, value = self.expression(self.random.choice(_EXACT_KINDS), 2), self.expression("decimal", 1)
        having = self.random.choice(("", "HAVING count(*) > 1", "HAVING max(k) > 1"))
        return (
            f"SELECT e, count(*) AS n, count(DISTINCT k) AS ks, sum(x) AS total, avg(x) AS mean, min(s) AS least "
            f"FROM (SELECT {key} AS e, {value} AS x, k, s FROM u) GROUP BY e {having}"
        )

    def _window(self) -> str:
        keys = f"SELECT id, m, s, {self.predicate()} AS p, {self.expression(depth=1)} AS e FROM u"
        over, frame = f"PARTITION BY p ORDER BY e {self.random.choice(_ORDERS)}", self.random.choice(_FRAMES)
        return (
            f"SELECT id, rank() OVER ({over}) AS place, sum(m) OVER ({over}) AS running, "
            f"lag(s) OVER ({over}, id) AS previous, max(s) OVER ({over}, id {frame}) AS most FROM ({keys})"
        )

    def _subquery(self) -> str:
        kind, negation = self.random.choice(_EXACT_KINDS), self.random.choice(("", "NOT"))
        inner = f"{self._side('u', kind)} q"
        test = self.random.choice(
            (
                f"e {negation} IN (SELECT e FROM {inner})",
                f"e {negation} IN (SELECT e FROM {inner} WHERE q.k = p.k)",
                f"{negation} EXISTS (SELECT 1 FROM {inner} WHERE q.e = p.e AND q.id > p.id)",
                f"k >= (SELECT count(*) FROM {inner} WHERE q.e = p.e)",
            )
        )
        return f"SELECT id FROM {self._side('v', kind)} p WHERE {test}"
