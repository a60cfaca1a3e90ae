"""Stored matches: the lobby, the one routine that changes a match, and the work it owes."""
