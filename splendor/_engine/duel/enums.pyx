"""Gives Python the enums of enums.pxd."""
