"""From evidence to rules: the rule report, what probes showed, and the fixed probes.

The scientist shares `evidence` and `wording`, so these know no world's conditions.
"""
