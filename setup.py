"""Builds the extensions. Everything else about the package is in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("SPLENDOR_CHECKED") == "1"
PLAIN_C = os.environ.get("SPLENDOR_PLAIN_C") == "1"
MSVC = sys.platform == "win32" and "mingw" not in sysconfig.get_platform()
X86_64 = sysconfig.get_platform().endswith("x86_64")

KERNELS: dict[str, list[str]] = {"baseline": []}
if X86_64 and not MSVC and not PLAIN_C:
    # The tuning only orders and picks among these instructions; the code runs on any AVX2 CPU.
    KERNELS["avx2"] = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
    KERNELS["avx2"] += ["-mtune=znver1", "-mprefer-vector-width=256"]
    KERNELS["avx2"] += ["-mno-avx256-split-unaligned-store"]

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []


def compiler_flags() -> list[str]:
    if MSVC:
        return ["/O2"]
    if CHECKED:
        # Python's own flags include -fwrapv, which would hide signed overflow.
        return ["-O1", "-g1", "-fno-wrapv", "-fno-omit-frame-pointer", *SANITIZERS]
    # Packing neighbouring scalars into vectors measured slower; whole loops are still vectorised.
    return [
        "-O3",
        "-g0",
        "-fno-wrapv",
        "-fno-math-errno",
        "-fno-trapping-math",
        "-fno-tree-slp-vectorize",
        "-DCYTHON_INLINE=inline __attribute__((always_inline))",
    ]


def extension(name: str, flags: list[str]) -> Extension:
    switches = {"SPLENDOR_CHECKED": CHECKED, "SPLENDOR_PLAIN_C": PLAIN_C}
    return Extension(
        f"splendor.{name}",
        [f"splendor/{name.replace('.', '/')}.pyx"],
        include_dirs=["splendor/_engine"],
        depends=[str(header) for header in Path("splendor/_engine").glob("*.h")],
        define_macros=[(switch, "1") for switch, on in switches.items() if on],
        extra_compile_args=compiler_flags() + flags,
        extra_link_args=SANITIZERS,
    )


# Changed flags alone trigger no rebuild, so each kind of build has a folder of its own.
BUILD = "build/" + ("checked" if CHECKED else "fast") + ("-plain" if PLAIN_C else "")

setup(
    ext_modules=cythonize(
        [extension("_core", []), extension("_learning", [])]
        + [extension(f"_kernels.{name}", flags) for name, flags in KERNELS.items()],
        build_dir=f"{BUILD}/c",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count() or 1}},
)
