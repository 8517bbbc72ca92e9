"""What a side condition is. It sees steps that the kernel accepts, and can only refuse them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from alienbench.worlds.alienlogic.formulas import Formula
from alienbench.worlds.alienlogic.proofs import Line

HARD_FAMILIES = ("boxed", "relation")
TAKE_APART = ("AND_E1", "AND_E2", "OR_E", "IMPL_E", "NOT_E", "DNE")


class Trail:
    """The lines before a step, with the counts that make each condition constant-time."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.uses: defaultdict[str, int] = defaultdict(int)
        self.citations: defaultdict[int, int] = defaultdict(int)

    def __getitem__(self, number: int) -> Line:
        return self.lines[number - 1]

    def push(self, line: Line) -> None:
        self.lines.append(line)
        self.uses[line.rule] += 1
        for number in line.cites:
            self.citations[number] += 1

    def pop(self) -> None:
        line = self.lines.pop()
        self.uses[line.rule] -= 1
        for number in line.cites:
            self.citations[number] -= 1

    def add(
        self,
        depth: int,
        formula: Formula,
        rule: str,
        cites: tuple[int, ...] = (),
        ranges: tuple[tuple[int, int], ...] = (),
    ) -> int:
        """Write the next line, and give its number."""
        self.push(Line(len(self.lines) + 1, depth, formula, rule, cites, ranges))
        return len(self.lines)

    def copy(self, depth: int, number: int) -> int:
        return self.add(depth, self[number].formula, "reit", (number,))

    def major(self, line: Line) -> int:
        """The cited line that an elimination takes apart. It contains the other, so is longer."""
        first, last = line.cites[0], line.cites[-1]
        return first if len(self[first].formula) >= len(self[last].formula) else last

    def principal(self, line: Line) -> Formula:
        """The formula that a step takes apart, or else the one that it gives."""
        return self[self.major(line)].formula if line.rule in TAKE_APART else line.formula


class Habit(Enum):
    """What a writer must decide before the step that would be refused."""

    LEFT_BOX_FIRST = auto()
    RIGHT_BOX_FIRST = auto()
    LENGTHEN_BOX = auto()
    CITE_ASSUMPTION = auto()
    COPY_PREMISES = auto()
    COPY_ASSUMPTIONS = auto()


@dataclass(frozen=True, eq=False)
class Condition(ABC):
    """It applies to steps by one of `rules`. Conditions that share a `slot` are rivals."""

    id: str
    family: str
    slot: str
    rules: tuple[str, ...]
    statement: str

    @property
    def is_hard(self) -> bool:
        return self.family in HARD_FAMILIES

    @abstractmethod
    def refuses(self, line: Line, trail: Trail) -> bool: ...


@dataclass(frozen=True, eq=False)
class ShapeCondition(Condition):
    """It sees only the principal formula, so it holds in every context. Certificates need that."""

    refuses_formula: Callable[[Formula], bool]

    def refuses(self, line: Line, trail: Trail) -> bool:
        return self.refuses_formula(trail.principal(line))


@dataclass(frozen=True, eq=False)
class DepthCondition(Condition):
    """It sees how many boxes hold the step, and may apply only to some principal formulas."""

    shallowest: int = 0
    deepest: int | None = None
    applies_to: Callable[[Formula], bool] | None = None

    def allows(self, depth: int, principal: Formula) -> bool:
        return self._spans(depth) or bool(self.applies_to and not self.applies_to(principal))

    def refuses(self, line: Line, trail: Trail) -> bool:
        if self._spans(line.depth):
            return False
        return not self.applies_to or self.applies_to(trail.principal(line))

    def _spans(self, depth: int) -> bool:
        return depth >= self.shallowest and (self.deepest is None or depth <= self.deepest)


@dataclass(frozen=True, eq=False)
class LineCondition(Condition):
    """It sees how the step is written, and the lines before it."""

    test: Callable[[Line, Trail], bool]
    habit: Habit | None = None

    def refuses(self, line: Line, trail: Trail) -> bool:
        return self.test(line, trail)


def line_condition(
    family: str,
    rule: str,
    slot: str,
    name: str,
    statement: str,
    test: Callable[[Line, Trail], bool],
    habit: Habit | None = None,
) -> LineCondition:
    """A condition on one rule, with the id `rule.slot.name`."""
    slot = f"{rule.lower()}.{slot}"
    return LineCondition(f"{slot}.{name}", family, slot, (rule,), statement, test, habit)


class Rulebook:
    """Some conditions, in order, indexed by the rule that they restrict."""

    def __init__(self, conditions: Iterable[Condition] = ()) -> None:
        self.conditions = tuple(conditions)
        self.is_hard = any(each.is_hard for each in self.conditions)
        self._by_rule: dict[str, list[Condition]] = {}
        self._shapes: dict[str, list[ShapeCondition]] = {}
        self._depths: dict[str, list[DepthCondition]] = {}
        self._habits: set[tuple[str, Habit]] = set()
        for condition in self.conditions:
            for rule in condition.rules:
                self._by_rule.setdefault(rule, []).append(condition)
                if isinstance(condition, ShapeCondition):
                    self._shapes.setdefault(rule, []).append(condition)
                elif isinstance(condition, DepthCondition):
                    self._depths.setdefault(rule, []).append(condition)
                elif isinstance(condition, LineCondition) and condition.habit:
                    self._habits.add((rule, condition.habit))

    def refusing(self, line: Line, trail: Trail) -> list[Condition]:
        return [each for each in self._by_rule.get(line.rule, ()) if each.refuses(line, trail)]

    def refusals(self, lines: Iterable[Line]) -> Iterator[tuple[Line, list[Condition]]]:
        """Each refused line, with all that refuse it. The kernel must have accepted `lines`."""
        trail = Trail()
        for line in lines:
            if line.rule in self._by_rule and (refusing := self.refusing(line, trail)):
                yield line, refusing
            trail.push(line)

    def broken_by(self, lines: Iterable[Line]) -> frozenset[str]:
        """The ids of the conditions that refuse any of `lines`."""
        return frozenset(each.id for _, refusing in self.refusals(lines) for each in refusing)

    def always_refusing(self, rule: str, principal: Formula) -> list[ShapeCondition]:
        """The conditions that refuse `rule` for this formula in every context."""
        if rule not in self._shapes:
            return []
        return [each for each in self._shapes[rule] if each.refuses_formula(principal)]

    def allows_depth(self, rule: str, depth: int, principal: Formula) -> bool:
        depths = self._depths.get(rule)
        return not depths or all(each.allows(depth, principal) for each in depths)

    def calls_for(self, rule: str, habit: Habit) -> bool:
        return (rule, habit) in self._habits


MANUAL_RULES = Rulebook()
