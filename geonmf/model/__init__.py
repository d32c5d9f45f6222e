"""The mixed-membership stochastic block model, and exact draws from it."""
