"""A user's own agent in Python, named as `package.module:Class`."""
