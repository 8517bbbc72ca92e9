"""Hidden conditions: the grammar that they are drawn from, their words, and drills for them."""
