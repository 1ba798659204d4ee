"""The native code that serves every game, and the loading of its compiled kernels."""
