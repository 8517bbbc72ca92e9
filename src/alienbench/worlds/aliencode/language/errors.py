"""The errors with which a program fails."""


class ProgramError(Exception):
    """A failure, with its line and its cause. The cause never reveals what an operation does."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        place = f" on line {self.line}" if self.line else ""
        return f"Error{place}: {self.cause}"


class RefusalError(ProgramError):
    """An operation was given what it cannot take. The cause holds none of the program's text."""


class OutOfStepsError(ProgramError):
    """With a larger budget, the program might have finished."""
