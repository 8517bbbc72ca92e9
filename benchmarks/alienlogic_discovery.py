"""AlienLogic's quiz is short and its surface tells little, and 48 probes are analysed in 0.3 s."""

import re
import sys
import time
from statistics import mean

from measure import unit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from alienbench import load_world
from alienbench.worlds.alienlogic.discovery.wording import read_quiz
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES

SEEDS, TRAINING = range(30), 20
MAX_FINDINGS_SECONDS, MAX_ACCURACY = 0.3, 60
MARKS = ("\n", "|", "NOT(", "AND(", "OR(", "IMPL(", *(f"[{rule}" for rule in INFERENCES))


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def features(proof):
    return [len(proof), len(set(re.findall(r"\b[a-z]\b", proof))), *map(proof.count, MARKS)]


def dataset(worlds):
    quizzes = [(w, proof) for w in worlds for proof in read_quiz(w.rule_report().prompts[-1])]
    return [features(proof) for _, proof in quizzes], [w.run(proof).ok for w, proof in quizzes]


def surface_accuracy(worlds):
    """Half of the proofs pass, so chance is 50%."""
    training, unseen = dataset(worlds[:TRAINING]), dataset(worlds[TRAINING:])
    classifiers = {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
        "random forest": RandomForestClassifier(300, min_samples_leaf=5, random_state=0),
    }
    return {name: 100 * each.fit(*training).score(*unseen) for name, each in classifiers.items()}


def spread(values, digits=0):
    return (
        f"mean {mean(values):.{digits + 1}f}, {min(values):.{digits}f} to {max(values):.{digits}f}"
    )


def main() -> bool:
    worlds = [load_world(f"alienlogic:{seed}") for seed in SEEDS]
    reports = [world.rule_report() for world in worlds]
    findings, seconds = zip(*(timed(w.findings, w.fixed_probes(48)) for w in worlds), strict=True)
    accuracies = surface_accuracy(worlds)
    print(f"unit: {unit() * 1000:.0f} ms")
    print("proofs in a quiz:", spread([len(read_quiz(each.prompts[-1])) for each in reports]))
    print("characters:", spread([len(each.prompts[-1]) for each in reports]))
    print("stated by guessing:", spread([each.guessing for each in reports], 1))
    for name, accuracy in accuracies.items():
        print(f"surface, {name}: {accuracy:.1f}%; target {MAX_ACCURACY}%")
    print(f"seconds for 48 findings: {spread(seconds, 2)}; target {MAX_FINDINGS_SECONDS}")
    exposed = [len(set().union(*(finding.exposed for finding in each))) for each in findings]
    print("exposed by the fixed probes:", spread(exposed))
    print("pinned by them:", spread([list(each[-1].rivals.values()).count(0) for each in findings]))
    return max(seconds) <= MAX_FINDINGS_SECONDS and max(accuracies.values()) <= MAX_ACCURACY


if __name__ == "__main__":
    sys.exit(not main())
