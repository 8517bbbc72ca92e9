"""What a world promises, and the blind solvers that put its promise to the test."""
