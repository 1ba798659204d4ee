"""One question a file, on shared statistics."""
