"""One step on strings."""

from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _text_and_prefix(rng: Random) -> Arguments:
    text = inputs.text(rng, "abcd", shortest=4)
    return text, "".join(inputs.sometimes_changed(rng, text[: rng.randint(1, 4)], "abcd"))


TEMPLATES = (
    FunctionTemplate(
        name="greet",
        data="strings",
        depth="step",
        statement="""
            `name` is a string. Deliver one string: "{greeting}", a comma, a space, `name`, and then
            "{mark}".
        """,
        solution="""
            CRAFT greet(name):
                DELIVER FUSE("{greeting}, ", name, "{mark}")
        """,
        oracle=lambda name, greeting, mark: f"{greeting}, {name}{mark}",
        draw=lambda rng: (inputs.text(rng).capitalize(),),
        edges=[("",), ("X",)],
        parameters={"greeting": ("Hello", "Welcome", "Goodbye"), "mark": ("!", "?")},
    ),
    FunctionTemplate(
        name="initials",
        data="strings",
        depth="step",
        statement="""
            `first` and `last` are non-empty strings. Deliver a string of two characters: the first
            character of `first`, then the first character of `last`, both unchanged.
        """,
        solution="""
            CRAFT initials(first, last):
                DELIVER FUSE(PLUCK(first, 0), PLUCK(last, 0))
        """,
        oracle=lambda first, last: first[0] + last[0],
        draw=lambda rng: (rng.choice(inputs.NAMES).capitalize(), inputs.word(rng)),
        edges=[("a", "b"), ("Zed", "Zed")],
    ),
    FunctionTemplate(
        name="fixed_field",
        data="strings",
        depth="step",
        statement="""
            `line` is a string. Deliver the string of its characters at the positions from {start}
            up to but not including {stop}, counting from 0. Positions past the end of `line`
            contribute nothing.
        """,
        solution="""
            CRAFT fixed_field(line):
                DELIVER CARVE(line, {start}, {stop})
        """,
        oracle=lambda line, start, stop: line[start:stop],
        draw=lambda rng: (inputs.text(rng, shortest=5, longest=10),),
        edges=[("",), ("abcd",), ("0123456789",)],
        parameters={"start": (1, 2, 3), "stop": (5, 6, 7)},
    ),
    FunctionTemplate(
        name="longer_word",
        data="strings",
        depth="step",
        statement="""
            `a` and `b` are strings. Deliver the one with more characters, or `a` if they are
            equally long.
        """,
        solution="""
            CRAFT longer_word(a, b):
                UPON ATOP(GAUGE(a), GAUGE(b)):
                    DELIVER a
                DELIVER b
        """,
        oracle=lambda a, b: max(a, b, key=len),
        draw=lambda rng: (inputs.word(rng), inputs.word(rng)),
        edges=[("", "x"), ("ab", "cd"), ("abc", "z")],
    ),
    FunctionTemplate(
        name="backwards",
        data="strings",
        depth="step",
        statement="""
            `text` is a string. Deliver the string of its characters in reverse order.
        """,
        solution="""
            CRAFT backwards(text):
                SET result AS ""
                SWEEP letter IN text:
                    SET result AS FUSE(letter, result)
                DELIVER result
        """,
        oracle=lambda text: text[::-1],
        draw=lambda rng: (inputs.text(rng),),
        edges=[("",), ("x",), ("Ab c",)],
    ),
    FunctionTemplate(
        name="starts_with",
        data="strings",
        depth="step",
        statement="""
            `text` and `prefix` are strings. Deliver YES if `text` begins with `prefix`, and NO
            otherwise. Every string begins with the empty string and with itself.
        """,
        solution="""
            CRAFT starts_with(text, prefix):
                DELIVER AKIN(CARVE(text, 0, GAUGE(prefix)), prefix)
        """,
        oracle=lambda text, prefix: text.startswith(prefix),
        draw=_text_and_prefix,
        edges=[("abc", ""), ("ab", "abc"), ("abc", "abc"), ("cab", "ab")],
    ),
    FunctionTemplate(
        name="first_in_dictionary",
        data="strings",
        depth="step",
        statement="""
            `words` is a non-empty list of strings of lowercase letters. Deliver the one that comes
            first in dictionary order, where a word comes before any longer word that begins with
            it.
        """,
        solution="""
            CRAFT first_in_dictionary(words):
                DELIVER NADIR(words)
        """,
        oracle=min,
        draw=lambda rng: (inputs.words(rng),),
        edges=[(["zoo"],), (["ant", "an", "at"],), (["b", "abc"],)],
    ),
    FunctionTemplate(
        name="latest_letter",
        data="strings",
        depth="step",
        statement="""
            `word` is a non-empty string of lowercase letters. Deliver, as a string of one
            character, its letter that comes latest in the alphabet.
        """,
        solution="""
            CRAFT latest_letter(word):
                DELIVER APEX(GATHER(word))
        """,
        oracle=max,
        draw=lambda rng: (inputs.text(rng),),
        edges=[("a",), ("zaz",), ("abc",)],
    ),
    FunctionTemplate(
        name="fits_field",
        data="strings",
        depth="step",
        statement="""
            `text` is a string. Deliver YES if it has at most {width} characters, and NO otherwise.
        """,
        solution="""
            CRAFT fits_field(text):
                DELIVER BENEATH(GAUGE(text), {width})
        """,
        oracle=lambda text, width: len(text) <= width,
        draw=lambda rng: (inputs.text(rng, shortest=2, longest=7),),
        edges=[("",), ("abcd",), ("abcde",), ("abcdef",)],
        parameters={"width": (4, 5)},
    ),
    FunctionTemplate(
        name="letter_for",
        data="strings",
        depth="step",
        statement="""
            `n` is an integer, 0 or more. Imagine the string "{cycle}" repeated without end.
            Deliver, as a string, the character at position `n`, counting from 0.
        """,
        solution="""
            CRAFT letter_for(n):
                SET letters AS "{cycle}"
                DELIVER PLUCK(letters, RESIDUE(n, GAUGE(letters)))
        """,
        oracle=lambda n, cycle: (cycle * (n + 1))[n],
        draw=lambda rng: (rng.randint(2, 60),),
        edges=[(0,), (1,), (84,), (8,)],
        parameters={"cycle": ("NESW", "RGB", "CDEFGAB", "aeiou")},
    ),
    FunctionTemplate(
        name="spell_out",
        data="strings",
        depth="step",
        statement="""
            `text` is a string. Deliver the list of its characters, in order, each as a string of
            length 1.
        """,
        solution="""
            CRAFT spell_out(text):
                DELIVER GATHER(text)
        """,
        oracle=list,
        draw=lambda rng: (inputs.text(rng, "abcdeXYZ12"),),
        edges=[("",), ("q",), ("a a",)],
    ),
    FunctionTemplate(
        name="total_length",
        data="strings",
        depth="step",
        statement="""
            `first` and `second` are strings. Deliver the number of characters in the two together.
        """,
        solution="""
            CRAFT total_length(first, second):
                DELIVER GAUGE(FUSE(first, second))
        """,
        oracle=lambda first, second: len(first) + len(second),
        draw=lambda rng: (inputs.word(rng), inputs.word(rng)),
        edges=[("", ""), ("a b", ""), ("", "x")],
    ),
    FunctionTemplate(
        name="format_score",
        data="strings",
        depth="step",
        statement="""
            `home` and `away` are integers, 0 or more. Deliver one string: `home` in decimal, then
            "{separator}", then `away` in decimal, with no spaces.
        """,
        solution="""
            CRAFT format_score(home, away):
                DELIVER FUSE(home, "{separator}", away)
        """,
        oracle=lambda home, away, separator: f"{home}{separator}{away}",
        draw=lambda rng: tuple(inputs.row(rng, 2, 0, 30)),
        edges=[(0, 0), (100, 7)],
        parameters={"separator": (":", "-", "vs", "to")},
    ),
)
