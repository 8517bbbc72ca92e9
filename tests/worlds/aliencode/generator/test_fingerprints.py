"""A name builds the same world, on any machine and in any process."""

import subprocess
import sys

from support.common import world_named

# A change here is a new generator: raise GENERATOR in levels/config.py with it.
FINGERPRINTS = {
    "aliencode:demo": "58b203516fa5e2afd2c50ba212b3341c6c9194b0eaa8832e469aa81ded34e611",
    "aliencode-tiny-train:0": "78045737564198682f2e98563acec35c3fd0230eee89c16937f8e8ee1aec6354",
    "aliencode-easy-test:1": "1f411b0e5a99b5580fb73d93f1b420f6186cb75bbe78d7fa0ff6eb76016bfc21",
    "aliencode:1": "820decc40d7ac06d65e1cdca79f9e5d8ccca8444cef15bd7043b35cd3fbcf035",
    "aliencode-hard2:1": "de50892dcab41619ea5576ecdc0938765b122301a886ee04e5a8f62945244642",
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
