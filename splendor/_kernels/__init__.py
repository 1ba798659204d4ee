"""The engine, compiled once for each game and kind of CPU, as in `classic_avx2`."""
