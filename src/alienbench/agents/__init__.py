"""The agents: a language model, the scientist and the baselines."""
