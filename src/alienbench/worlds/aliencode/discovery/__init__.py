"""From evidence to rules: the rule report, what probes showed, and the fixed probes.

The scientist imports `experiments` and `wording`, so those two must not read a world's rules.
"""
