"""The agents: a model proposes what the rules leave open, and the same checks judge it."""
