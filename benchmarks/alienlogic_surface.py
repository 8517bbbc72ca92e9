"""Surface features do not give the label away: at most 60% balanced accuracy on unseen worlds.

Arguments name the series to try. By default they are the four levels.
"""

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
from alienbench.core.names import Level, WorldName

WORLDS = {Level.TINY: 700, Level.EASY: 200, Level.FULL: 100, Level.HARD: 60}
TRAINING_SHARE = 0.6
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


def dataset(series, seeds):
    tasks = [task for seed in seeds for task in load_world(f"{series}:{seed}").tasks]
    return [features(task) for task in tasks], [task.provable for task in tasks]


def best_accuracy(series):
    seeds = range(WORLDS[WorldName.of(series).level])
    cut = round(len(seeds) * TRAINING_SHARE)
    training, (unseen, labels) = dataset(series, seeds[:cut]), dataset(series, seeds[cut:])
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
        print(f"{series}, {name}: {accuracies[-1]:.1f}% on {len(labels)} theorems")
    return max(accuracies)


def main() -> bool:
    start = time.process_time()
    levels = [WorldName("alienlogic", None, level).series for level in WORLDS]
    best = max(map(best_accuracy, sys.argv[1:] or levels))
    print(f"best: {best:.1f}%; target {MAX_ACCURACY}%")
    print(f"CPU: {time.process_time() - start:.0f} s; unit: {unit() * 1000:.0f} ms")
    return best <= MAX_ACCURACY


if __name__ == "__main__":
    sys.exit(not main())
