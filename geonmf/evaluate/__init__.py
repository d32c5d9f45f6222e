"""How good a fit is, how good it could be, and what the theory expects."""
