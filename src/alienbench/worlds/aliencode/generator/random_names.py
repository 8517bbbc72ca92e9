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
    "GOR", "GRU", "HEM", "HUL", "JAL", "JEL", "JOR", "KEL", "KLO", "KRE", "LEM", "LOR",
    "MIR", "MOL", "NAL", "NEM", "PEL", "PLO", "PRU", "RAL", "REN", "ROL", "SEL", "SKO",
    "TAL", "TEM", "TOR", "TRU", "VEL", "VOR", "WEL", "WOL", "YAL", "YOR", "ZEL", "ZOR",
)
TAILS = (
    "DAQ", "DEQ", "DOQ", "DUJ", "DUV", "DYV", "GAJ", "GEQ", "GEV", "GIJ", "KAV", "KEQ",
    "KIV", "KUV", "MAQ", "MEQ", "MOQ", "MUV", "NAJ", "NEJ", "NUV", "NYV", "PAQ", "PEV",
    "POQ", "PUV", "TAQ", "TEV", "TOQ", "TUV", "VAJ", "VEQ", "VIQ", "VOQ", "VUJ", "VYX",
    "XAV", "XEB", "XOV", "XUD", "ZAQ", "ZEB", "ZEV", "ZOQ", "ZUB", "ZUV", "ZYB", "ZYV",
)
# fmt: on


def draw_lexicon(rng: Random) -> Lexicon:
    heads, tails = (rng.sample(halves, len(OPERATIONS)) for halves in (HEADS, TAILS))
    names = (head + tail for head, tail in zip(heads, tails, strict=True))
    return Lexicon(tuple(zip(OPERATIONS, names, strict=True)))
