"""Refusing an option that takes one value and is given twice. The parser would keep the last."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup

from alienbench.core.errors import InputError


class RefusingRepeats(TyperGroup):
    """For the top of the command line. It checks the commands of the groups below it too."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        resolved = _, command, rest = super().resolve_command(ctx, args)
        while isinstance(command, TyperGroup) and rest:
            command, rest = command.commands.get(rest[0]), rest[1:]
        if command is not None:
            lenient = command.context_class(command, resilient_parsing=True)
            _, _, given = command.make_parser(lenient).parse_args([*rest])
            for option, times in Counter(given).items():
                if times > 1 and not option.multiple:
                    name = "/".join([*option.opts, *option.secondary_opts])
                    raise InputError(f"{name} is given {times} times, and takes one value")
        return resolved
