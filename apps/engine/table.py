"""A match as a value: who sits where, who is awaited until when, and the game's state."""

MOVE_LIMIT = 10_000
