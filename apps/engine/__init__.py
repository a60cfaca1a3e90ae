"""The rules of a match, in pure Python: no web, no database, no clock and no randomness."""
