"""The trusted core: all that a verdict or a certificate depends on. It rechecks other results.

Read in this order: formulas, proofs, reader, inferences, conditions, checker, certificates.
"""
