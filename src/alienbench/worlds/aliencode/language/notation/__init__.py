"""The notation in which behaviour is written down: a small part of Python's expressions.

The manual's meanings, a world's rules and an agent's rule report are all trees of `Term`, and one
evaluator works them out. No text in this notation is ever handed to Python.
"""
