"""The guarantees of a world, and the blind styles that test them."""
