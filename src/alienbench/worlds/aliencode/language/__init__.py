"""The interpreter, in the order of its pipeline: lexer, parser, compiler, interpreter.

It knows the manual only. What a world changes is passed in, as a `Semantics`.
"""
