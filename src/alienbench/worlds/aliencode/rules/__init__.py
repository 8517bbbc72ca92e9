"""Hidden rules: their parts, the grammar that combines them, and how to work around them."""
