"""`alienbench export`: worlds and trajectories as data sets in chat format."""
