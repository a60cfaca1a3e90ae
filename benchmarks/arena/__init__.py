"""Seeded matches between bots. Each game's module here lists its contests."""
