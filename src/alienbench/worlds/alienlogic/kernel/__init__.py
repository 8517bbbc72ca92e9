"""All that a verdict or a certificate depends on. Everything else is checked here again.

Read in this order: formulas, proofs, reader, inferences, conditions, checker, certificates.
"""
