"""The search for proofs and certificates. Nothing trusts it: the kernel checks what it finds."""
