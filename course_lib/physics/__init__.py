"""How the simulated body moves, and what its sensors read."""
