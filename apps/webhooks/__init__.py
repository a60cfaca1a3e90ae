"""Signed calls to the operator's own backend, when a match starts, awaits a turn or ends."""
