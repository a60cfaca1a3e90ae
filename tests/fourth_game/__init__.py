"""Hunch, a whole game in one folder: guess the total of everyone's hidden dice.

It proves that the server needs no other change to gain a game.
"""
