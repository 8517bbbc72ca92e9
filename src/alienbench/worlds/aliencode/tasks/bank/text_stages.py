"""Several stages on a string: parsing, comparing and encoding."""

import re
from itertools import combinations, compress, pairwise
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate


def _edit_distance(a: str, b: str, gap: int, swap: int) -> int:
    if not a or not b:
        return gap * len(a + b)
    return min(
        _edit_distance(a[1:], b, gap, swap) + gap,
        _edit_distance(a, b[1:], gap, swap) + gap,
        _edit_distance(a[1:], b[1:], gap, swap) + (swap if a[0] != b[0] else 0),
    )


def _longest_palindrome(text: str) -> str:
    stretches = (text[i:j] for i, j in combinations(range(len(text) + 1), 2))
    return max((part for part in stretches if part == part[::-1]), key=len, default="")


def _evaluate_postfix(program: str) -> int:
    symbols = reversed(program)

    def operand() -> int:
        symbol = next(symbols)
        if symbol.isdigit():
            return int(symbol)
        b, a = operand(), operand()
        return {"+": a + b, "-": a - b, "*": a * b}[symbol]

    return operand()


def _postfix(rng: Random, operators: int) -> str:
    if operators == 0:
        return str(rng.randint(0, 9))
    left = rng.randrange(operators)
    return _postfix(rng, left) + _postfix(rng, operators - 1 - left) + rng.choice("+-*")


def _roman_value(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral]
    return sum(values) - 2 * sum(value for value, after in pairwise(values) if value < after)


def _steer_robot(commands: str, stride: int) -> tuple[int, int, str]:
    x, y, dx, dy = 0, 0, 0, 1
    for command in commands:
        if command == "F":
            x, y = x + stride * dx, y + stride * dy
        else:
            dx, dy = (dy, -dx) if command == "R" else (-dy, dx)
    return x, y, {(0, 1): "north", (1, 0): "east", (0, -1): "south", (-1, 0): "west"}[dx, dy]


TEMPLATES = (
    FunctionTemplate(
        name="edit_distance",
        data="strings",
        depth="stages",
        statement="""
            `a` and `b` are strings. Inserting or deleting one character costs {gap}, and replacing
            one character by another costs {swap}. Deliver the least total cost of turning `a` into
            `b`, as an integer.
        """,
        solution="""
            CRAFT edit_distance(a, b):
                SET above AS STRAND()
                SWEEP j IN EXTENT(SHATTER(GAUGE(b), 1)):
                    ANNEX(above, PARE(j, {gap}))
                SWEEP x IN a:
                    SET row AS STRAND(SHATTER(PLUCK(above, 0), {gap}))
                    SWEEP j, y IN INDEX(b):
                        SET diagonal AS PLUCK(above, j)
                        UPON APART(x, y):
                            SET diagonal AS SHATTER(diagonal, {swap})
                        SET straight AS NADIR(PLUCK(above, SHATTER(j, 1)), PLUCK(row, j))
                        ANNEX(row, NADIR(diagonal, SHATTER(straight, {gap})))
                    SET above AS row
                DELIVER PLUCK(above, -1)
        """,
        oracle=_edit_distance,
        draw=lambda rng: tuple(inputs.text(rng, "abc", shortest=2, longest=4) for _ in range(2)),
        edges=[
            ("", ""),
            ("", "ab"),
            ("abc", ""),
            ("xyabzc", "abcw"),
            ("ca", "aaab"),
            ("acc", "aa"),
        ],
        parameters={"gap": (2, 3), "swap": (1, 2, 3)},
    ),
    FunctionTemplate(
        name="longest_palindrome",
        data="strings",
        depth="stages",
        statement="""
            `text` is a string. Deliver its longest stretch of consecutive characters that reads the
            same backwards, as a string; on a tie, the one that starts first. The empty string gives
            the empty string.
        """,
        solution="""
            CRAFT widen(text, start, stop):
                WHILE BOND(OVER(start, 0), UNDER(stop, GAUGE(text))):
                    UPON APART(PLUCK(text, WEAVE(start, 1)), PLUCK(text, stop)):
                        CEASE
                    SET start, stop AS WEAVE(start, 1), SHATTER(stop, 1)
                DELIVER CARVE(text, start, stop)
            CRAFT longest_palindrome(text):
                SET best AS ""
                SWEEP i IN EXTENT(GAUGE(text)):
                    SWEEP found IN KNOT(widen(text, i, i), widen(text, i, SHATTER(i, 1))):
                        UPON OVER(GAUGE(found), GAUGE(best)):
                            SET best AS found
                DELIVER best
        """,
        oracle=_longest_palindrome,
        draw=lambda rng: (inputs.text(rng, "abc", shortest=5, longest=9),),
        edges=[("",), ("abc",), ("xabba",), ("abacdc",)],
    ),
    FunctionTemplate(
        name="evaluate_postfix",
        data="strings",
        depth="stages",
        statement="""
            `program` is a string of digits and the characters "+", "-" and "*": a valid expression
            in postfix notation. From left to right, each digit puts its value on a stack. Each
            other character takes off the top value b, then the next value a, and puts back a + b, a
            - b or a * b. Deliver the one integer left at the end.
        """,
        solution="""
            CRAFT evaluate_postfix(program):
                SET stack AS STRAND()
                SWEEP symbol IN program:
                    SET value AS -1
                    SWEEP i, digit IN INDEX("0123456789"):
                        UPON AKIN(digit, symbol):
                            SET value AS i
                    UPON UNDER(value, 0):
                        SET b AS EXPEL(stack)
                        SET a AS EXPEL(stack)
                        UPON AKIN(symbol, "+"):
                            SET value AS SHATTER(a, b)
                        LEST AKIN(symbol, "-"):
                            SET value AS WEAVE(a, b)
                        DEFAULT:
                            SET value AS PARE(a, b)
                    ANNEX(stack, value)
                DELIVER PLUCK(stack, 0)
        """,
        oracle=_evaluate_postfix,
        draw=lambda rng: (_postfix(rng, rng.randint(2, 4)),),
        edges=[("0",), ("29-",), ("123*+",)],
    ),
    FunctionTemplate(
        name="column_cipher",
        data="strings",
        depth="stages",
        statement="""
            `text` is a string. Add as few "{filler}" characters to its end as make its length a
            multiple of {width}, and write it in rows of {width} characters. Deliver the string got
            by reading the columns from left to right, each from top to bottom. The empty string
            gives the empty string.
        """,
        solution="""
            CRAFT column_cipher(text):
                WHILE APART(RESIDUE(GAUGE(text), {width}), 0):
                    SET text AS FUSE(text, "{filler}")
                SET cipher AS ""
                SWEEP column IN EXTENT({width}):
                    SWEEP row IN EXTENT(HALVE(GAUGE(text), {width})):
                        SET cipher AS FUSE(cipher, PLUCK(text, SHATTER(PARE(row, {width}), column)))
                DELIVER cipher
        """,
        oracle=lambda text, filler, width: "".join(
            (text + filler * (-len(text) % width))[column::width] for column in range(width)
        ),
        draw=lambda rng: (inputs.text(rng, shortest=5, longest=10),),
        edges=[("",), ("a",), ("abcdefghijkl",), ("kexqlwiyr",)],
        parameters={"filler": ("_", "*"), "width": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="group_digits",
        data="strings",
        depth="stages",
        statement="""
            `n` is an integer. Deliver it as a string in decimal, with its digits in groups of
            {size} counted from the right (the leftmost group may be shorter), and "{separator}"
            between groups. A negative number has "-" directly before its first digit. There are no
            leading zeros, and 0 is "0".
        """,
        solution="""
            CRAFT group_digits(n):
                SET digits, grouped AS FUSE("", APEX(n, WEAVE(0, n))), ""
                WHILE OVER(GAUGE(digits), {size}):
                    SET cut AS WEAVE(GAUGE(digits), {size})
                    SET grouped AS FUSE("{separator}", CARVE(digits, cut, GAUGE(digits)), grouped)
                    SET digits AS CARVE(digits, 0, cut)
                UPON UNDER(n, 0):
                    SET digits AS FUSE("-", digits)
                DELIVER FUSE(digits, grouped)
        """,
        oracle=lambda n, size, separator: re.sub(
            rf"(?<=\d)(?=(\d{{{size}}})+$)", separator, str(n)
        ),
        draw=lambda rng: (rng.choice((-1, 1)) * rng.randint(10, 10 ** rng.randint(3, 9)),),
        edges=[(0,), (-1,), (-123456,), (10000000,), (938769387,), (8235,)],
        parameters={"size": (2, 3, 4), "separator": (",", "_")},
    ),
    FunctionTemplate(
        name="roman_value",
        data="strings",
        depth="stages",
        statement="""
            `numeral` is a non-empty string of the letters I, V, X, L and C, which are worth 1, 5,
            10, 50 and 100. A letter is subtracted if the letter directly after it is worth strictly
            more, and added otherwise. Deliver the integer total, whether or not the string is a
            proper Roman numeral.
        """,
        solution="""
            CRAFT roman_value(numeral):
                SET values, total AS STRAND(), 0
                SWEEP character IN numeral:
                    SWEEP letter, value IN PAIR("IVXLC", STRAND(1, 5, 10, 50, 100)):
                        UPON AKIN(letter, character):
                            ANNEX(values, value)
                SWEEP value, following IN PAIR(values, CARVE(values, 1, GAUGE(values))):
                    UPON UNDER(value, following):
                        SET total AS WEAVE(total, value)
                    DEFAULT:
                        SET total AS SHATTER(total, value)
                DELIVER SHATTER(total, PLUCK(values, -1))
        """,
        oracle=_roman_value,
        draw=lambda rng: (inputs.text(rng, "IVXLC", shortest=2, longest=6),),
        edges=[("I",), ("XX",), ("XCIV",), ("IIV",), ("LC",)],
    ),
    FunctionTemplate(
        name="steer_robot",
        data="strings",
        depth="stages",
        statement="""
            `commands` is a string of the letters F, L and R. A robot starts at x = 0, y = 0, facing
            "north", where y grows; x grows to the "east". F moves it {stride} units forward. L and
            R turn it a quarter turn to its left and to its right, so R turns "north" into "east".
            Deliver a tuple of its final x, its final y, and the way it faces: "north", "east",
            "south" or "west".
        """,
        solution="""
            CRAFT steer_robot(commands):
                SET x, y, facing AS 0, 0, 0
                SET strides AS KNOT(0, {stride}, 0, -{stride})
                SWEEP command IN commands:
                    UPON AKIN(command, "F"):
                        SET x AS SHATTER(x, PLUCK(strides, facing))
                        SET y AS SHATTER(y, PLUCK(strides, RESIDUE(SHATTER(facing, 1), 4)))
                    LEST AKIN(command, "R"):
                        SET facing AS RESIDUE(SHATTER(facing, 1), 4)
                    DEFAULT:
                        SET facing AS RESIDUE(WEAVE(facing, 1), 4)
                DELIVER KNOT(x, y, PLUCK(STRAND("north", "east", "south", "west"), facing))
        """,
        oracle=_steer_robot,
        draw=lambda rng: (inputs.text(rng, "FFLR", shortest=4, longest=9),),
        edges=[("",), ("LF",), ("RFRFFRFRF",), ("RRRL",)],
        parameters={"stride": (2, 3, 5)},
    ),
    FunctionTemplate(
        name="replace_all",
        data="strings",
        depth="stages",
        statement="""
            `text` is a string. Read it from left to right. Wherever "{old}" begins, put "{new}" in
            its place and go on reading after the replaced characters, so that what was put in is
            never read. Deliver a tuple of the resulting string, then the number of replacements.
        """,
        solution="""
            CRAFT replace_all(text):
                SET result, i, replaced AS "", 0, 0
                WHILE UNDER(i, GAUGE(text)):
                    SET stop AS SHATTER(i, GAUGE("{old}"))
                    UPON AKIN(CARVE(text, i, stop), "{old}"):
                        SET result, i, replaced AS FUSE(result, "{new}"), stop, SHATTER(replaced, 1)
                    DEFAULT:
                        SET result, i AS FUSE(result, PLUCK(text, i)), SHATTER(i, 1)
                DELIVER KNOT(result, replaced)
        """,
        oracle=lambda text, old, new: (text.replace(old, new), text.count(old)),
        draw=lambda rng: (inputs.text(rng, "aaabbc", shortest=6, longest=10),),
        edges=[("",), ("aaaaa",), ("ababab",), ("aabacc",)],
        parameters={"old": ("aa", "ab", "aba"), "new": ("xy", "ba", "Z")},
    ),
    FunctionTemplate(
        name="password_faults",
        data="strings",
        depth="stages",
        statement="""
            `password` is a string of lowercase letters and digits. Deliver a list of those of the
            following strings that apply, in this order: "short" if it has fewer than {k}
            characters; "plain" if it has no digit; "repeat" if it has the same character twice in a
            row.
        """,
        solution="""
            CRAFT password_faults(password):
                SET digits, doubles, faults AS STRAND(), STRAND(), STRAND()
                SWEEP i, character IN INDEX(password):
                    ANNEX(digits, BENEATH(character, "9"))
                    ANNEX(doubles, BOND(OVER(i, 0), AKIN(character, PLUCK(password, WEAVE(i, 1)))))
                UPON UNDER(GAUGE(password), {k}):
                    ANNEX(faults, "short")
                UPON NEGATE(SOME_OF(digits)):
                    ANNEX(faults, "plain")
                UPON SOME_OF(doubles):
                    ANNEX(faults, "repeat")
                DELIVER faults
        """,
        oracle=lambda password, k: list(
            compress(
                ("short", "plain", "repeat"),
                (
                    len(password) < k,
                    not re.search("[0-9]", password),
                    re.search(r"(.)\1", password),
                ),
            )
        ),
        draw=lambda rng: (inputs.text(rng, rng.choice(("abcde", "abcd09", "abcd5")), shortest=4),),
        edges=[("",), ("aab9c",), ("ab0cda",), ("abcd",), ("d9dad0a",)],
        parameters={"k": (5, 6)},
    ),
)
