"""The guarantees of a world, and the blind solvers that test them."""
