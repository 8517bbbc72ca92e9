"""Each system by itself: its settings, its cost, and the rules that it never found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from alienbench.analysis.report import phrases
from alienbench.analysis.scoring.groups import Group, Member, grouped
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.rows import Counts, caps_of, total
from alienbench.core.wording import counted
from alienbench.core.world import Rule


def facts(groups: Sequence[Metrics], settings: Mapping[str, Any]) -> dict[str, str]:
    """Return what a reader needs to know of how one system was run, over all its groups."""
    first, tally = groups[0], total([group.tally for group in groups])
    if first.built_in:
        return {"settings": "built in: it has no model, and costs nothing"}
    given = {k: v for k, v in settings.items() if v is not None and k not in ("server", "model")}
    found = {"model": str(settings["model"])} if "model" in settings else {}
    found["settings"] = ", ".join(f"{name}={value}" for name, value in given.items()) or "defaults"
    if tally.calls or settings.get("server"):
        found["server"] = str(settings.get("server") or "the provider's own")
    sent = [group.max_tokens for group in groups if group.max_tokens]
    if caps := caps_of(cap for each in sent for cap in (each.least, each.most)):
        found["reply cap"] = f"{phrases.caps(caps)} tokens"
    found["cost"] = _spending(tally) if tally.calls else "no model call was recorded"
    if unreadable := phrases.unreadable(groups):
        found["rule reports"] = unreadable
    return found


def _spending(tally: Counts) -> str:
    price = phrases.dollars(tally.cost)
    if tally.unpriced_calls:
        price += f", as {counted(tally.unpriced_calls, 'call')} had no price"
    tokens = f"{tally.input_tokens:,} tokens in, {tally.output_tokens:,} out"
    return f"{price}: {counted(tally.calls, 'call')}, {tokens}"


@dataclass(frozen=True)
class Missed:
    """The altered rules of one world that a system's trajectories never found."""

    fingerprint: str
    world: str
    altered: int
    has_reports: bool  # at the last exam. Without a readable one, a pinned rule may have been found
    rules: Sequence[tuple[Rule, str]]  # each with how far it got


def never_found(group: Group) -> list[Missed]:
    scored = ([m for m in members if m.row.curve] for members in group.worlds.values())
    return [missed for members in scored if members and (missed := _missed(members))]


def _missed(members: Sequence[Member]) -> Missed | None:
    rows, world = [member.row for member in members], members[0].trajectory.world
    has_reports = any(row.rules_stated[-1] is not None for row in rows)
    has_findings = rows[0].probe_gains is not None
    altered = {rule.id: rule for rule in world.rules if rule.altered}
    if not altered or not (has_reports or has_findings):
        return None
    rules = []
    for name, stages in grouped((s for row in rows for s in row.rules), lambda s: s.rule).items():
        is_pinned = any(each.pinned[-1] for each in stages)
        is_found = any(any(each.stated) for each in stages) or (is_pinned and not has_reports)
        if name in altered and not is_found:
            is_shown = any(each.exposed[-1] for each in stages)
            reached = "shown, but not pinned" if is_shown else "never shown"
            rules.append((altered[name], "pinned, but not stated" if is_pinned else reached))
    return Missed(rows[0].fingerprint, rows[0].world, len(altered), has_reports, rules)


def missed_in_words(worlds: Sequence[Missed]) -> str:
    """Return the counts alone, which name no rule and no world."""
    said = []
    for has_reports, own in grouped(worlds, lambda world: world.has_reports).items():
        reasons = Counter(reason for world in own for _, reason in world.rules)
        altered = counted(sum(world.altered for world in own), "altered rule")
        count = f"{reasons.total():,} of {altered} in {counted(len(own), 'world')}"
        words = f"never found {count}"
        if not has_reports:
            words = f"with no readable rule report at the end, it never pinned {count}"
        why = "; ".join(f"{n:,} {reason}" for reason, n in reasons.most_common())
        said.append(f"{words} ({why})" if why else words)
    return "; and ".join(said)
