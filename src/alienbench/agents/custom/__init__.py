"""A user's own agent: a Python class, or a command.

`agent` turns a conversation into calls, which a `python_class` or a `command` carries out. An
agent's state travels in its exploring turns. So the journal holds it, and an exam, a resume, a
control arm and another worker each get it from the conversation that they are given.
"""
