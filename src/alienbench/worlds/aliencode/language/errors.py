"""The one way in which a program fails."""


class ProgramError(Exception):
    """A line and a cause. The cause never tells what an operation really does."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        place = f" on line {self.line}" if self.line else ""
        return f"Error{place}: {self.cause}"


class OutOfStepsError(ProgramError):
    """With a larger budget, the program might have finished."""


def clipped(text: str, length: int = 40) -> str:
    """A program's own text, short enough to quote in a message."""
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
