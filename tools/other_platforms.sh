#!/usr/bin/env bash
# Check that the plain C fallback, and an aarch64 build under qemu, give the bench signature.
#
#   tools/other_platforms.sh ROOT
#
# ROOT holds an unpacked aarch64 Python of this Python's minor version, with its headers and
# libraries; docs/performance.md says how to make one. Needs gcc-aarch64-linux-gnu and qemu-user.
set -euo pipefail
root=$(realpath "$1")
cd "$(dirname "$0")/.."
expected=$(sed -n 's/^BENCH_SIGNATURE = "\(.*\)"/\1/p' tests/engine/test_determinism.py)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -c --exclude='*.so' splendor setup.py pyproject.toml README.md | tar -x -C "$scratch"
cd "$scratch"

check() {
    found=$("${@:2}" -m splendor._signature)
    echo "$1: $found"
    [ "${found% *}" = "$expected" ]
}

SPLENDOR_PLAIN_C=1 python setup.py -q build_ext --inplace
check "plain C" python

python=python$(python -c 'import sysconfig; print(sysconfig.get_python_version())')
pip install -q --target . --platform manylinux_2_28_aarch64 --only-binary :all: numpy
for module in _core _learning _kernels/baseline; do
    rm splendor/$module.*.so
    aarch64-linux-gnu-gcc -shared -fPIC -O3 -Isplendor/_engine -I"$root/usr/include/$python" \
        -idirafter "$root/usr/include" build/fast-plain/c/splendor/$module.c -lm -o splendor/$module.so
done
check aarch64 qemu-aarch64 -L "$root" -E PYTHONHOME="$root/usr" "$root/usr/bin/$python"
