"""AlienCode programs that would take endless time or memory without the step budget."""

SHARED = "SET a, b AS 1, 1\nSWEEP i IN EXTENT(60):\n  SET a, b AS STRAND(a, a), STRAND(b, b)\n"
BIG = "SET big AS COIL(7, 60000)\nSET kept AS STRAND()\nWHILE YES:\n  "
LONG = 'SET s AS PARE("ab", 50000)\nSET xs AS EXTENT(50000)\nSET kept AS STRAND()\nWHILE YES:\n  '

BOMBS = {
    "endless": "WHILE YES:\n  IDLE",
    "tower": "EMIT(COIL(9, COIL(9, 9)))",
    "squaring": "SET n AS 3\nWHILE YES:\n  SET n AS PARE(n, n)",
    "doubling": "SET n, k AS 3, STRAND()\nWHILE YES:\n  SET n AS SHATTER(n, n)\n  ANNEX(k, n)",
    "doubling string": 'SET s AS "ab"\nWHILE YES:\n  SET s AS SHATTER(s, s)',
    "doubling by FUSE": 'SET s AS "ab"\nWHILE YES:\n  SET s AS FUSE(s, s)',
    "repetition": "EMIT(PARE(STRAND(1), COIL(10, 12)))",
    "extent": "EMIT(GAUGE(EXTENT(COIL(10, 30))))",
    "growing sweep": "SET q AS STRAND(1)\nSWEEP x IN q:\n  ANNEX(q, x)",
    "flood": 'WHILE YES:\n  EMIT("some output")',
    "blank flood": "WHILE YES:\n  EMIT()",
    "print shared": SHARED + "EMIT(a)",
    "compare shared": SHARED + "EMIT(AKIN(a, b))",
    "order shared": SHARED + "EMIT(GAUGE(ORDER(STRAND(a, b))))",
    "smallest shared": SHARED + "EMIT(GAUGE(NADIR(a, b)))",
    "branching calls": "CRAFT f(n):\n  UPON n:\n    f(WEAVE(n, 1))\n    f(WEAVE(n, 1))\nf(90)",
    "many functions": "CRAFT f(): IDLE\n" * 300 + "WHILE YES: f()",
    "closures": "SET k AS STRAND()\nWHILE YES:\n  CRAFT f(): IDLE\n  ANNEX(k, f)",
    "wide list": "SET k, x AS STRAND(), 1\nWHILE YES:\n  ANNEX(k, STRAND(" + "x," * 20000 + "))",
    "big sum": BIG + "ANNEX(kept, SHATTER(big, 1))",
    "big quotient": BIG + "HALVE(PARE(big, big), big)",
    "big text": BIG + "FUSE(big)",
    "big extent": BIG + "ANNEX(kept, EXTENT(big, SHATTER(big, 1000)))",
    "wide characters": 'SET s, k AS PARE("😀", 999), STRAND()\nWHILE YES:\n  ANNEX(k, GATHER(s))',
    **{
        name: f"{LONG}ANNEX(kept, {name}({arguments}))"
        for name, arguments in [
            ("INDEX", "s"),
            ("PAIR", "s, xs"),
            ("CARVE", "xs, 1, 50000"),
            ("ORDER", "s"),
            ("APEX", "xs"),
            ("EVERY_OF", "s"),
        ]
    },
}
