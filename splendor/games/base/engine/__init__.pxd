# Without this file, Cython would look for `variant` here even when it compiles the expansions.
