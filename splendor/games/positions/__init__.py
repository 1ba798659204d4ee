"""Typed positions: the parts that every game has."""
