#!/usr/bin/env bash
# Build a copy of the package with SPLENDOR_CHECKED=1, and run the engine's tests on it.
# Needs GCC on Linux, and a Python with setuptools, Cython, and the package with its extra `test`.
set -euo pipefail
cd "$(dirname "$0")/.."
kernels=$(python -c 'import splendor; print(*splendor.kernels())')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -c --exclude='*.so' splendor tests docs examples setup.py pyproject.toml README.md |
    tar -x -C "$scratch"
cd "$scratch"

SPLENDOR_CHECKED=1 SPLENDOR_BUILD_KERNELS=$kernels python setup.py -q build_ext --inplace

# Python itself is not built with the sanitizer, so its runtime must be loaded first, with the
# C++ library that other extensions throw exceptions through. Python frees little at exit.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
export LD_PRELOAD ASAN_OPTIONS=detect_leaks=0 PYTHONPATH=$scratch
python -c 'from splendor import _core; assert _core.CHECKED'
python -m pytest --capture=sys tests/{engine,play,games,envs} \
    tests/bots/test_{bots,expert}.py \
    tests/training/test_gradients.py tests/studies/test_luck.py::test_any_rules "$@"
