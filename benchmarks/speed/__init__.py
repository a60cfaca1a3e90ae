"""Serai against boardgame.io, and against its own targets. See docs/performance.md."""
