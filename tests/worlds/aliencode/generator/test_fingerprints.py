"""A name builds the same world, on any machine and in any process."""

import subprocess
import sys

from support import world_named

# A change here is a new generator: raise GENERATOR in levels/config.py with it.
FINGERPRINTS = {
    "aliencode:demo": "3f06f169bc33b3d597b1ebbb799bdb672fbcc64bcfdce7f1c9b7ebd0cff77c9d",
    "aliencode-tiny-train:0": "5cd3c9c3ec39008e4f69ad923aaa27c29018fbaf6c1e4b1ced458b394e31332f",
    "aliencode-easy-test:1": "20df99b588eaf52136997b1069d184eab40cb33d10a376adc1f52ffa903e0a9d",
    "aliencode:1": "c06e95f0e8c742abd2356bc83fcbc50ab53e27189a9604a53530927d606b9f53",
    "aliencode-hard2:1": "6dd9feaa4d0c0b78a021a5a7f52c1fffd9dab9463fe5f0185b43cf1726bdf761",
}


def test_fingerprints_are_pinned():
    assert {name: world_named(name).fingerprint for name in FINGERPRINTS} == FINGERPRINTS


def test_a_world_depends_on_neither_hash_order_nor_what_was_built_before(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    names = ["aliencode-easy-test:1", "aliencode-tiny-train:0"]
    script = (
        "import alienbench, sys\nfor n in sys.argv[1:]: print(alienbench.load_world(n).fingerprint)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *names], encoding="utf-8")
    assert printed.split() == [world_named(name).fingerprint for name in names]
