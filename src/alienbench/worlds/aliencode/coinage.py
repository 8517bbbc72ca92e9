"""Drawing new names for the operations.

A name is a head and a tail, in capitals. No pair spells a word, so none hints at a meaning or is
a name that a program would choose. Within a world, any two names differ in both halves.
"""

from random import Random

from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.slots import OPERATIONS

# fmt: off
HEADS = (
    "BEL", "BOR", "BRE", "BRU", "DAL", "DOM", "DRE", "DRO", "FEN", "FLO", "FRE", "GAL",
    "GLE", "GOR", "GRU", "HEM", "HUL", "JAL", "JOR", "KEL", "KLO", "KRE", "LEM", "LOR",
    "MOL", "MIR", "NAL", "NEM", "PEL", "PLO", "PRU", "RAL", "REN", "ROL", "SEL", "SKO",
    "SNU", "TAL", "TEM", "TOR", "TRU", "VEL", "VOR", "WEL", "YAL", "YOR", "ZEL", "ZOR",
)
TAILS = (
    "DAQ", "DEQ", "DOQ", "DUV", "DUJ", "DYV", "GEV", "GOQ", "GUQ", "GYX", "KAV", "KEQ",
    "KIV", "KUV", "MAQ", "MEQ", "MOQ", "MUV", "NAJ", "NEJ", "NUV", "NYV", "PAQ", "PEV",
    "POQ", "PUV", "TAQ", "TEV", "TOQ", "TUV", "VAJ", "VEQ", "VIQ", "VOQ", "VUJ", "VYX",
    "XAV", "XEB", "XOV", "XUD", "ZAQ", "ZEB", "ZEV", "ZOQ", "ZUB", "ZUV", "ZYB", "ZYV",
)
# fmt: on


def draw_lexicon(rng: Random) -> Lexicon:
    heads, tails = (rng.sample(halves, len(OPERATIONS)) for halves in (HEADS, TAILS))
    names = (head + tail for head, tail in zip(heads, tails, strict=True))
    return Lexicon(tuple(zip(OPERATIONS, names, strict=True)))
