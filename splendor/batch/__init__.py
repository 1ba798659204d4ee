"""Many games: playing them in chunks, their tables, and folders that hold them."""

from splendor.batch._simulate import _frame as _frame  # pickles of 0.1.0 name it here
