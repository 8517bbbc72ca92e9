"""From evidence to rules: the rule report, what probes showed, and the fixed probes.

The scientist shares `experiments` and `wording`, so these know no world's rules.
"""
