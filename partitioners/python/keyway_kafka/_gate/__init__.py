"""The consumer gates: the decision, the keeper that all clients share, and each client's part."""
