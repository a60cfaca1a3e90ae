"""Ratings, leaderboards and player stats."""
