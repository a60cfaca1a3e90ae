"""Plumbing that knows nothing of players or matches: HTTP, the schema, workers and sweeps."""
