#!/usr/bin/env bash
# Check that another build gives the bench signature, on each of its kernels.
#
#   tools/other_platforms.sh plain            the plain C fallback
#   tools/other_platforms.sh compiler CC      another compiler, such as clang
#   tools/other_platforms.sh python PYTHON    another Python, in a fresh environment
#   tools/other_platforms.sh aarch64 ROOT     cross-compiled, under qemu
#
# ROOT holds an aarch64 Python of this Python's minor version. On Debian, unpack the arm64 packages
# python3.11, libpython3.11-dev and libstdc++6 into it with `dpkg -x`, with their dependencies.
# It also needs gcc-aarch64-linux-gnu and qemu-user.
set -euo pipefail
kind=${1:?give plain, compiler, python or aarch64}
[ "$kind" != aarch64 ] || root=$(realpath "$2")
cd "$(dirname "$0")/.."
expected=$(sed -n 's/^BENCH_SIGNATURE = "\(.*\)"/\1/p' tests/engine/test_determinism.py)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -c --exclude='*.so' splendor setup.py pyproject.toml README.md | tar -x -C "$scratch"
cd "$scratch"

python=(python)
case $kind in
plain) SPLENDOR_PLAIN_C=1 python setup.py -q build_ext --inplace ;;
compiler) CC=$2 LDSHARED="$2 -shared" python setup.py -q build_ext --inplace ;;
python)
    "$2" -m venv env
    env/bin/pip install -q -e .
    python=(env/bin/python)
    ;;
aarch64)
    name=python$(python -c 'import sysconfig; print(sysconfig.get_python_version())')
    pip install -q --target . --platform manylinux_2_28_aarch64 --only-binary :all: \
        numpy lazy-loader chardet
    CC="aarch64-linux-gnu-gcc -I$root/usr/include/$name -idirafter $root/usr/include" \
        CFLAGS=-DNDEBUG LDSHARED="aarch64-linux-gnu-gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so \
        _PYTHON_HOST_PLATFORM=linux-aarch64 python setup.py -q build_ext --inplace
    python=(qemu-aarch64 -L "$root" -E PYTHONHOME="$root/usr" "$root/usr/bin/$name")
    ;;
esac

kernels=$("${python[@]}" -c 'import splendor; print(*splendor.kernels())')
for kernel in $kernels; do
    found=$(SPLENDOR_KERNEL=$kernel "${python[@]}" -m splendor._signature)
    echo "$*: $found"
    [ "$found" = "$expected $kernel" ]
done
