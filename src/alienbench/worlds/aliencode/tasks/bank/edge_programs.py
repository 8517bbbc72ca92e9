"""Programs to predict that reach the cases in which some rules alone differ from the manual."""

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import ProgramTemplate

TEMPLATES = (
    ProgramTemplate(
        name="letters_by_sign",
        program="""
            SET text AS "{text}"
            SWEEP i IN KNOT({back}, {ahead}, {far_back}):
                EMIT(i, PLUCK(text, i))
            EMIT(GAUGE(text))
        """,
        oracle=lambda text, back, ahead, far_back: [
            *((i, text[i]) for i in (back, ahead, far_back)),
            (len(text),),
        ],
        draw=lambda rng: {
            "text": inputs.mixed_case(rng, 20),
            "back": rng.randint(-9, -1),
            "ahead": rng.randint(1, 15),
            "far_back": rng.randint(-18, -10),
        },
    ),
    ProgramTemplate(
        name="mark_from_the_end",
        program="""
            SET letters AS GATHER("{text}")
            IMPRINT(letters, {back}, {mark})
            EMIT(GAUGE(letters))
            EMIT(letters)
        """,
        oracle=lambda text, back, mark: [(len(text),), ([*text[:back], mark, *text[back + 1 :]],)],
        draw=lambda rng: {
            "text": inputs.mixed_case(rng, 14),
            "back": rng.randint(-13, -2),
            "mark": rng.randint(1, 9),
        },
    ),
    ProgramTemplate(
        name="divide_either_sign",
        program="""
            SET divisor AS GAUGE("{word}")
            SWEEP n IN KNOT({below}, {above}):
                EMIT(n, HALVE(n, divisor), RESIDUE(n, divisor))
        """,
        oracle=lambda word, below, above: [(n, *divmod(n, len(word))) for n in (below, above)],
        draw=lambda rng: {
            "word": inputs.mixed_case(rng, rng.randint(3, 7)),
            "below": rng.randint(-60, -20),
            "above": rng.randint(20, 60),
        },
    ),
    ProgramTemplate(
        name="both_connectives",
        program="""
            EMIT("{word}")
            SWEEP a IN KNOT(YES, NO):
                EMIT(a, BOND(a, a), RIFT(a, a), RIFT(a, NEGATE(a)))
        """,
        oracle=lambda word: [(word,), *((a, a, a, True) for a in (True, False))],
        draw=lambda rng: {"word": inputs.mixed_case(rng, 4)},
    ),
)
