"""Programs to predict: strings, and their characters as sequences."""

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import ProgramTemplate

TEMPLATES = (
    ProgramTemplate(
        name="pick_letters",
        program="""
            SET text AS "{text}"
            SWEEP i, mark IN INDEX("{marks}"):
                EMIT(i, FUSE(mark, PLUCK(text, i)))
        """,
        oracle=lambda text, marks: [(i, mark + text[i]) for i, mark in enumerate(marks)],
        draw=lambda rng: {"text": inputs.mixed_case(rng, 12), "marks": inputs.mixed_case(rng, 3)},
    ),
    ProgramTemplate(
        name="cut_a_word",
        program="""
            SET text AS "{text}"
            SET start, stop AS GAUGE("{short}"), GAUGE("{long}")
            EMIT(CARVE(text, start, stop), start, stop)
            EMIT(PLUCK(text, start))
        """,
        oracle=lambda text, short, long: [
            (text[len(short) : len(long)], len(short), len(long)),
            (text[len(short)],),
        ],
        draw=lambda rng: {
            "text": inputs.mixed_case(rng, 14),
            "short": inputs.mixed_case(rng, rng.randint(2, 3)),
            "long": inputs.mixed_case(rng, rng.randint(6, 7)),
        },
    ),
    ProgramTemplate(
        name="sort_letters",
        program="""
            SET letters AS GATHER("{word}")
            EMIT(letters)
            EMIT(ORDER(letters))
            EMIT(NADIR(letters), APEX(letters))
        """,
        oracle=lambda word: [(list(word),), (sorted(word),), (min(word), max(word))],
        draw=lambda rng: {"word": inputs.text(rng, shortest=4, longest=5)},
    ),
    ProgramTemplate(
        name="glue_values",
        program="""
            SET word, n, x AS "{word}", {n}, {x}
            EMIT(FUSE(word, n, "End"))
            EMIT(GAUGE(word), FRACTURE(x, 0.25), word)
        """,
        oracle=lambda word, n, x: [(f"{word}{n}End",), (len(word), float(x) * 4, word)],
        draw=lambda rng: {
            "word": inputs.mixed_case(rng, rng.randint(3, 6)),
            "n": rng.randint(2, 40),
            **inputs.float_literals(rng, "x"),
        },
    ),
    ProgramTemplate(
        name="pop_letters",
        program="""
            SET letters AS GATHER("{word}")
            SET first AS EXPEL(letters)
            SET second AS EXPEL(letters)
            EMIT(FUSE(first, second))
            EMIT(letters, first)
        """,
        oracle=lambda word: [(word[-1] + word[-2],), (list(word[:-2]), word[-1])],
        draw=lambda rng: {"word": inputs.mixed_case(rng, rng.randint(5, 6))},
    ),
    ProgramTemplate(
        name="match_letters",
        program="""
            SET first, second AS "{a}{b}{c}", "{c}{b}{a}"
            SWEEP x, y IN PAIR(first, second):
                EMIT(x, y, AKIN(x, y), APART(x, y))
        """,
        oracle=lambda a, b, c: [(a, c, False, True), (b, b, True, False), (c, a, False, True)],
        draw=lambda rng: dict(zip("abc", inputs.mixed_case(rng, 3), strict=True)),
    ),
    ProgramTemplate(
        name="replace_a_letter",
        program="""
            SET letters AS GATHER("{word}")
            SET i AS GAUGE("abc")
            IMPRINT(letters, i, {n})
            EMIT(letters)
            EMIT(i, CARVE("{word}", i, {stop}))
        """,
        oracle=lambda word, n, stop: [([*word[:3], n, *word[4:]],), (3, word[3:stop])],
        draw=lambda rng: {
            "word": inputs.mixed_case(rng, 7),
            "n": rng.randint(-9, 30),
            "stop": rng.randint(5, 6),
        },
    ),
    ProgramTemplate(
        name="long_words",
        program="""
            CRAFT is_long(word):
                DELIVER ATOP(GAUGE(word), {n})
            SET words AS STRAND("{a}", "{b}", "{c}", "{d}")
            EMIT(STRAIN(is_long, words))
            EMIT({n}, is_long("{b}"))
        """,
        oracle=lambda n, a, b, c, d: [
            ([word for word in (a, b, c, d) if len(word) >= n],),
            (n, len(b) >= n),
        ],
        draw=lambda rng: {
            "n": rng.randint(3, 5),
            **{
                name: inputs.mixed_case(rng, length)
                for name, length in zip("abcd", rng.sample(range(2, 6), 4), strict=True)
            },
        },
    ),
    ProgramTemplate(
        name="number_the_letters",
        program="""
            SET word AS "{word}"
            EMIT(INDEX(word))
            EMIT(EXTENT(GAUGE(word)), word)
        """,
        oracle=lambda word: [(list(enumerate(word)),), (list(range(len(word))), word)],
        draw=lambda rng: {"word": inputs.mixed_case(rng, rng.randint(3, 4))},
    ),
    ProgramTemplate(
        name="compare_words",
        program="""
            SET a, b AS "{a}", "{b}"
            EMIT(a, b, OVER(a, b))
            EMIT(BOND(APART(a, b), YES), BOND(NO, YES), NEGATE(NO))
        """,
        oracle=lambda a, b: [(a, b, a > b), (True, False, True)],
        draw=lambda rng: dict(zip("ab", rng.sample(inputs.WORDS, 2), strict=True)),
    ),
    ProgramTemplate(
        name="word_list",
        program="""
            SET words AS STRAND("{a}", "{b}", "{c}")
            ANNEX(words, "{d}")
            EMIT(words)
            EMIT(ORDER(words), PLUCK(words, GAUGE("x")))
        """,
        oracle=lambda a, b, c, d: [([a, b, c, d],), (sorted([a, b, c, d]), b)],
        draw=lambda rng: dict(zip("abcd", rng.sample(inputs.WORDS, 4), strict=True)),
    ),
    ProgramTemplate(
        name="either_switch",
        program="""
            SET on, off, label AS YES, NO, "{word}"
            EMIT(label, RIFT(on, off), RIFT(off, off))
            EMIT(NEGATE(on), SOME_OF(KNOT(off, on, off)))
        """,
        oracle=lambda word: [(word, True, False), (False, True)],
        draw=lambda rng: {"word": inputs.mixed_case(rng, rng.randint(3, 6))},
    ),
    ProgramTemplate(
        name="early_letters",
        program="""
            CRAFT is_early(letter):
                DELIVER BENEATH(letter, "{limit}")
            SET letters AS GATHER("{left}{limit}{right}")
            EMIT(STRAIN(is_early, letters))
            EMIT(letters, "{limit}")
        """,
        oracle=lambda left, limit, right: [
            ([letter for letter in left + limit + right if letter <= limit],),
            (list(left + limit + right), limit),
        ],
        draw=lambda rng: {
            "left": inputs.text(rng, shortest=2, longest=2),
            "limit": rng.choice("klmno"),
            "right": inputs.text(rng, shortest=2, longest=2),
        },
    ),
    ProgramTemplate(
        name="both_ends",
        program="""
            SET text AS "{text}"
            EMIT(CARVE(text, {start}, {stop}), {start}, {stop})
            EMIT(FUSE(PLUCK(text, {start}), "to", PLUCK(text, {stop})))
        """,
        oracle=lambda text, start, stop: [
            (text[start:stop], start, stop),
            (f"{text[start]}to{text[stop]}",),
        ],
        draw=lambda rng: {
            "text": inputs.mixed_case(rng, 20) + inputs.mixed_case(rng, 20),
            "start": rng.randint(2, 5),
            "stop": rng.randint(8, 12),
        },
    ),
    ProgramTemplate(
        name="switchboard",
        program="""
            SET switches AS STRAND(YES, YES, YES, YES, YES)
            EMIT("{word}", EVERY_OF(switches))
            IMPRINT(switches, GAUGE("ab"), NO)
            EMIT(switches)
            EMIT(EVERY_OF(switches), SOME_OF(switches))
        """,
        oracle=lambda word: [(word, True), ([True, True, False, True, True],), (False, True)],
        draw=lambda rng: {"word": inputs.mixed_case(rng, rng.randint(3, 6))},
    ),
    ProgramTemplate(
        name="labelled_powers",
        program="""
            SET base AS {base}
            SWEEP letter, power IN PAIR("{word}", EXTENT(GAUGE("{word}"))):
                EMIT(letter, power, COIL(base, power))
        """,
        oracle=lambda base, word: [
            (letter, power, base**power) for power, letter in enumerate(word)
        ],
        draw=lambda rng: {
            "base": rng.choice((-4, -3, 3, 5, 6)),
            "word": inputs.mixed_case(rng, rng.randint(3, 4)),
        },
    ),
)
