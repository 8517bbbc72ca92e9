"""Finding proofs and certificates under given conditions. The kernel checks every result."""

from alienbench.worlds.alienlogic.kernel.certificates import Certificate, flaw
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import Formula, Sequent
from alienbench.worlds.alienlogic.kernel.inferences import first_mistake
from alienbench.worlds.alienlogic.kernel.proofs import Proof
from alienbench.worlds.alienlogic.prover.layout import Risk, lay_out
from alienbench.worlds.alienlogic.prover.search import OutOfBudgetError, Search
from alienbench.worlds.alienlogic.prover.tables import table_of

BUDGET = 20_000  # goals
MAX_ROUTES = 6


def find_proof(
    sequent: Sequent, rulebook: Rulebook, budget: int = BUDGET, risk: Risk | None = None
) -> Proof | None:
    """Return a checked proof, or None if none is found. A larger budget finds the same proof."""
    table = table_of(sequent, rulebook)
    avoided: list[tuple[str, Formula]] = []
    for _ in range(MAX_ROUTES):
        search = Search(table, rulebook, budget, avoided)
        try:
            premises, goal = search.run(sequent)
        except OutOfBudgetError:
            return None
        if goal is None:
            return None
        trail = lay_out(premises, goal, rulebook, risk)
        proof = Proof(sequent, trail.lines)
        if mistake := first_mistake(proof):
            raise AssertionError(f"the prover wrote a wrong proof of {sequent}: {mistake}")
        refusal = next(rulebook.refusals(proof.lines), None) if rulebook.conditions else None
        if refusal is None:
            return proof
        # A limit on uses shows only in the finished proof: look for a route without that step.
        avoided.append((refusal[0].rule, trail.principal(refusal[0])))
        budget = search.budget
    return None


def conditions_met(reference: Proof, rulebook: Rulebook, met: frozenset[str]) -> frozenset[str]:
    """Return `met`, the ids of the conditions that refuse the prover's workaround, and so on."""
    everything = frozenset(each.id for each in rulebook.conditions)
    on_its_rules = {c.id for line in reference.lines for c in rulebook.by_rule.get(line.rule, ())}
    while met and met != everything:
        known = Rulebook(each for each in rulebook.conditions if each.id in met)
        if (proof := find_proof(reference.sequent, known)) is None:
            # Rarely it finds no way, where a further condition would have steered it to one.
            met |= on_its_rules - met or everything
        elif new := rulebook.broken_by(proof.lines):
            met |= new
        else:
            break
    return met


def find_certificate(sequent: Sequent, rulebook: Rulebook) -> Certificate | None:
    """Return a valid certificate with at most two bends, or None if none is found.

    A sequent that is not classically valid gets one with no bend.
    """
    certificate = table_of(sequent, rulebook).certificate()
    if certificate and (cause := flaw(certificate, sequent, rulebook)):
        raise AssertionError(f"the search made a wrong certificate for {sequent}: {cause}")
    return certificate
