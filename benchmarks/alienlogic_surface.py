"""Surface features do not give the label away: at most 60% balanced accuracy on unseen worlds."""

import re
import sys
import time
from itertools import accumulate

from measure import unit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from alienbench import load_world

TRAINING, UNSEEN = range(60), range(60, 100)
MAX_ACCURACY = 60
CONNECTIVES = ("NOT(", "AND(", "OR(", "IMPL(")


def describe(formulas):
    text = " ".join(formulas)
    atoms = re.findall(r"[a-z]\w*", text)
    depth = max(accumulate((c == "(") - (c == ")") for c in text), default=0)
    counts = [text.count(connective) for connective in CONNECTIVES]
    mains = [sum(each.startswith(connective) for each in formulas) for connective in CONNECTIVES]
    return [len(formulas), len(text), len(atoms), len(set(atoms)), depth, *counts, *mains]


def features(task):
    return [
        *describe(task.premises),
        *describe([task.goal]),
        *describe([*task.premises, task.goal]),
    ]


def dataset(seeds):
    tasks = [task for seed in seeds for task in load_world(f"alienlogic:{seed}").tasks]
    return [features(task) for task in tasks], [task.provable for task in tasks]


def main() -> bool:
    start = time.process_time()
    training, (unseen, labels) = dataset(TRAINING), dataset(UNSEEN)
    shared = {"class_weight": "balanced", "random_state": 0}
    classifiers = {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(**shared)),
        "random forest": RandomForestClassifier(300, min_samples_leaf=20, **shared),
        "gradient boosting": HistGradientBoostingClassifier(max_depth=3, **shared),
    }
    accuracies = []
    for name, classifier in classifiers.items():
        guesses = classifier.fit(*training).predict(unseen)
        accuracies.append(100 * balanced_accuracy_score(labels, guesses))
        print(f"{name}: {accuracies[-1]:.1f}% on {len(labels)} theorems; target {MAX_ACCURACY}%")
    print(f"CPU: {time.process_time() - start:.0f} s; unit: {unit() * 1000:.0f} ms")
    return max(accuracies) <= MAX_ACCURACY


if __name__ == "__main__":
    sys.exit(not main())
