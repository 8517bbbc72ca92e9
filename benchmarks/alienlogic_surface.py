"""A theorem's text does not give its label away: under 55% balanced accuracy on unseen worlds.

Arguments name the series to try. By default they are the seven levels.
"""

import re
import sys
from itertools import accumulate

from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from alienbench import load_world
from alienbench.core.names import Level, WorldName
from alienbench.runs.executors import in_order, open_executor

WORLDS = {**dict.fromkeys(Level, 60), Level.TINY: 700, Level.EASY: 200, Level.FULL: 100}
TRAINING_SHARE = 0.6
MAX_ACCURACY = 55
CONNECTIVES = ("NOT(", "AND(", "OR(", "IMPL(")


def describe(formulas):
    text = " ".join(formulas)
    atoms = re.findall(r"[a-z]\w*", text)
    depth = max(accumulate((c == "(") - (c == ")") for c in text), default=0)
    counts = [text.count(connective) for connective in CONNECTIVES]
    mains = [sum(each.startswith(connective) for each in formulas) for connective in CONNECTIVES]
    return [len(formulas), len(text), len(atoms), len(set(atoms)), depth, *counts, *mains]


def counts(theorems):
    return [
        [*describe(premises), *describe([goal]), *describe([*premises, goal])]
        for premises, goal in theorems
    ]


def words(theorem):
    """Return each run of up to four symbols in a premise or the goal, with one word for atoms."""
    premises, goal = theorem
    runs = []
    for start, formula in [*(("premise", each) for each in premises), ("goal", goal)]:
        symbols = [start, *re.findall(r"\w+|[,)]", re.sub(r"[a-z]\w*", "a", formula))]
        runs += [" ".join(symbols[i : i + n]) for n in range(1, 5) for i in range(len(symbols))]
    return runs


def labelled(name):
    return [((task.premises, task.goal), task.provable) for task in load_world(name).tasks]


def dataset(series, seeds):
    with open_executor(None, None) as executor:
        worlds = in_order(executor, labelled, [f"{series}:{seed}" for seed in seeds])
        return tuple(zip(*(row for world in worlds for row in world), strict=True))


def best_accuracy(series):
    seeds = range(WORLDS[WorldName.of(series).level])
    cut = round(len(seeds) * TRAINING_SHARE)
    training, (unseen, labels) = dataset(series, seeds[:cut]), dataset(series, seeds[cut:])
    shared = {"class_weight": "balanced", "random_state": 0}
    by_counts, by_text = FunctionTransformer(counts), TfidfVectorizer(analyzer=words, min_df=3)
    forest = RandomForestClassifier(300, min_samples_leaf=20, **shared)
    steps = {
        "counts, logistic regression": (by_counts, StandardScaler(), LogisticRegression(**shared)),
        "counts, random forest": (by_counts, forest),
        "counts, boosting": (by_counts, HistGradientBoostingClassifier(max_depth=3, **shared)),
        "text, logistic regression": (by_text, LogisticRegression(**shared)),
        "text, random forest": (by_text, forest),
    }
    classifiers = {name: make_pipeline(*each) for name, each in steps.items()}
    accuracies = []
    for name, classifier in classifiers.items():
        guesses = classifier.fit(*training).predict(unseen)
        accuracies.append(100 * balanced_accuracy_score(labels, guesses))
        print(f"{series}, {name}: {accuracies[-1]:.1f}% on {len(labels)} theorems")
    return max(accuracies)


def main() -> bool:
    levels = [WorldName("alienlogic", None, level).series for level in WORLDS]
    best = max(map(best_accuracy, sys.argv[1:] or levels))
    print(f"best: {best:.1f}%; target {MAX_ACCURACY}%")
    return best < MAX_ACCURACY


if __name__ == "__main__":
    sys.exit(not main())
