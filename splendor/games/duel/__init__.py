"""Splendor Duel and The Counterfeiters."""
