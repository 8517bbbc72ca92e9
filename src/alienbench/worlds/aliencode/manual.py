"""The manual, which is the same for every world."""

from importlib.resources import files

from alienbench.worlds.aliencode.language import limits


def manual_text() -> str:
    text = (files(__package__) / "manual.md").read_text(encoding="utf-8")
    return text.strip().format(
        steps=limits.MAX_STEPS,
        call_depth=limits.MAX_CALL_DEPTH,
        characters=limits.MAX_SOURCE_CHARACTERS,
        functions=limits.MAX_FUNCTIONS,
        call_nesting=limits.MAX_CALL_NESTING,
        block_nesting=limits.MAX_BLOCK_NESTING,
        loop_nesting=limits.MAX_LOOP_NESTING,
    )
