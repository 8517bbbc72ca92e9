"""Hidden conditions: their grammar, their statements, and the minimal proofs that test them."""
