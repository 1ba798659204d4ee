"""Advice on one position, and the review of one game."""
