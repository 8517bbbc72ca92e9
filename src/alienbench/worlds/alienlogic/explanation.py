"""What the prover finds for a sequent, in words."""

from alienbench.worlds.alienlogic.certificates import Certificate, broken_steps, evaluate
from alienbench.worlds.alienlogic.conditions import Rulebook
from alienbench.worlds.alienlogic.formulas import ATOM, Sequent
from alienbench.worlds.alienlogic.proofs import write_proof
from alienbench.worlds.alienlogic.prover import check_size, find_certificate, find_proof

_WORDS = {True: "true", False: "false"}


def explain(sequent: Sequent, rulebook: Rulebook) -> str:
    check_size(sequent)
    if certificate := find_certificate(sequent, rulebook):
        return _in_words(certificate, sequent, rulebook)
    if proof := find_proof(sequent, rulebook):
        return write_proof(proof)
    return (
        "Found no proof, no certificate and no countermodel within the search's budget. "
        "That settles nothing."
    )


def _in_words(certificate: Certificate, sequent: Sequent, rulebook: Rulebook) -> str:
    values = evaluate(certificate, sequent.formulas)
    atoms = sorted(formula for formula in values if formula.op == ATOM)
    assignment = ", ".join(f"{name} {_WORDS[values[name]]}" for name in atoms) or "no atoms"
    if not certificate.bent:
        return (
            f"Not valid, so no world proves it. Classical countermodel: {assignment}.\n"
            "Every premise is then true and the goal is false."
        )
    bends = [
        f"  Count {formula} as {_WORDS[values[formula]]}, against the truth table."
        for formula in certificate.bent_formulas()
    ]
    refusals = [
        f"  {rule} on {formula}: {rulebook.always_refusing(rule, formula)[0].statement}"
        for rule, formula in broken_steps(certificate)
    ]
    return "\n".join(
        [
            "Unprovable in this world. Certificate:",
            f"  Take {assignment}.",
            *bends,
            "Every premise is then true and the goal is false. Only these steps could lead from",
            "truth to falsehood, and the world refuses them in every context:",
            *refusals,
            "So no proof of any length reaches the goal.",
        ]
    )
