"""The text of moves. A file for each engine has `FORMS` for messages, and `parse`."""
