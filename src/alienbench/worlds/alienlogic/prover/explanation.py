"""The prover's answers to a user's sequent, as text."""

from collections.abc import Mapping

from alienbench.core.errors import InputError
from alienbench.worlds.alienlogic.kernel.certificates import Certificate, broken_steps, evaluate
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.formulas import ATOM, Sequent, subformulas
from alienbench.worlds.alienlogic.kernel.proofs import write_proof
from alienbench.worlds.alienlogic.prover.prover import find_certificate, find_proof

MAX_SUBFORMULAS = 400

_WORDS = {True: "true", False: "false"}


def prove(sequent: Sequent, checker: Checker) -> str | None:
    _check_size(sequent)
    proof = find_proof(sequent, checker.rulebook)
    if proof is None:
        return None
    text = write_proof(proof)
    return text if checker.check(text).ok else None  # it may be past the reader's limits


def explain(sequent: Sequent, checker: Checker, statements: Mapping[str, str]) -> str:
    _check_size(sequent)
    if certificate := find_certificate(sequent, checker.rulebook):
        return _in_words(certificate, sequent, checker.rulebook, statements)
    return prove(sequent, checker) or (
        "Found no proof, no certificate and no countermodel within the search's budget. "
        "That settles nothing."
    )


def _check_size(sequent: Sequent) -> None:
    if len(subformulas(sequent.formulas)) > MAX_SUBFORMULAS:
        raise InputError(f"the prover takes at most {MAX_SUBFORMULAS} different subformulas")


def _in_words(
    certificate: Certificate, sequent: Sequent, rulebook: Rulebook, statements: Mapping[str, str]
) -> str:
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
        f"  {rule} on {formula}: {statements[rulebook.always_refusing(rule, formula)[0].id]}"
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
