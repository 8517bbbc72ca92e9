"""What an audit has checked, found and had to leave out."""

from collections import Counter
from dataclasses import dataclass, field

from alienbench.core.errors import listed
from alienbench.core.wording import counted, printable

_MOST_SHOWN = 50


@dataclass
class Audit:
    checked: Counter[tuple[str, str]] = field(default_factory=Counter)  # by noun and what was done
    faults: list[str] = field(default_factory=list)  # each begins with its place
    left_out: dict[str, list[str]] = field(default_factory=dict)  # the places, by the cause
    remarks: list[str] = field(default_factory=list)

    def leave_out(self, cause: str, *places: str) -> None:
        known = self.left_out.setdefault(cause, [])
        known += [place for place in places if place not in known]

    def add(self, other: "Audit") -> None:
        self.checked += other.checked
        self.faults += other.faults
        for cause, places in other.left_out.items():
            self.leave_out(cause, *places)

    def __str__(self) -> str:
        faults = self.faults[:_MOST_SHOWN]
        if hidden := len(self.faults) - len(faults):
            faults.append(f"and {hidden:,} more")
        sections = {
            "Checked": [f"{counted(n, noun)} {done}" for (noun, done), n in self.checked.items()],
            "Left out": [f"{cause}: {listed(own, 5)}" for cause, own in self.left_out.items()],
            "Noted": self.remarks,
            "Faults": faults,
        }
        lines = [
            line
            for title, items in sections.items()
            if items
            for line in (f"{title}:", *(f"  {' '.join(item.splitlines())}" for item in items))
        ]
        verdict = "Passed" + ", but for what was left out" * bool(self.left_out)
        if self.faults:
            verdict = f"Failed, with {counted(len(self.faults), 'fault')}"
        limit = "An audit cannot show who wrote the replies, or what else they were told."
        return printable("\n".join([*lines, f"{verdict}. {limit}"]))
