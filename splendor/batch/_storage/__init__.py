"""Folders that hold runs and studies, and survive a crash."""
