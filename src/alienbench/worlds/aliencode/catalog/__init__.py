"""The catalog of hidden rules."""
