"""The manual of a level. It says nothing of a world's own conditions."""

from collections.abc import Collection
from importlib.resources import files

from alienbench.worlds.alienlogic.kernel.formulas import MAX_FORMULA_DEPTH
from alienbench.worlds.alienlogic.kernel.reader import MAX_BOX_DEPTH, MAX_LINES
from alienbench.worlds.alienlogic.levels.sizes import Limits

_WITH_CODES = """A step that follows them and is refused all the same comes only with the code of a
side condition. One code always means one condition, and its letters mean nothing."""
_WITHOUT_CODES = """Of a step that follows them and is refused all the same, it says only that a
side condition refused it, and not which."""
_SHAPES = "the formula that the step builds or takes apart: its main connective, or that of a part"
_RELATIONS = """;
- the parts of those parts, and how the formula's two parts compare in connective, atoms or size"""


def write_manual(limits: Limits, families: Collection[str], is_short: bool = False) -> str:
    """Return a level's manual. The short one also has every rule, so that it hints at none."""
    if "mixed" in families:
        pairs = "A condition may depend on two such things at once"
    elif "boxed" in families:
        pairs = "A condition may depend on both the formula and the boxes"
    else:
        pairs = "A condition may depend on only one such thing"
    source = files(__package__) / ("short_manual.md" if is_short else "manual.md")
    return (
        source.read_text(encoding="utf-8")
        .strip()
        .format(
            lines=limits.lines,
            max_lines=MAX_LINES,
            max_box_depth=MAX_BOX_DEPTH,
            max_formula_depth=MAX_FORMULA_DEPTH,
            refusal=_WITH_CODES if limits.shows_codes else _WITHOUT_CODES,
            shapes=_SHAPES + _RELATIONS * ("relation" in families) + ";",
            pairs=f"{pairs}. It may also switch a rule off.",
        )
    )
