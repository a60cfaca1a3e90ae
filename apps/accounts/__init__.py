"""Players and their tokens. Staff are Django users, and have nothing to do with these."""
