"""The fault suite. docs/faults.md says what it does, and `python -m tests.faults` runs it."""
