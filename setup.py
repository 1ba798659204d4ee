"""Builds the extensions. Everything else about the package is in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("SPLENDOR_CHECKED") == "1"
PLAIN_C = os.environ.get("SPLENDOR_PLAIN_C") == "1"
WANTED_KERNELS = os.environ.get("SPLENDOR_BUILD_KERNELS", "").split()
MSVC = sys.platform == "win32" and "mingw" not in sysconfig.get_platform()
X86_64 = sysconfig.get_platform().endswith(("x86_64", "amd64"))

ENGINE = Path("splendor/_engine")
# The kernels are compiled once with each game's game.pxd.
GAMES = sorted(path.parent.name for path in ENGINE.glob("*/game.pxd"))
KERNELS: dict[str, list[str]] = {"baseline": []}
if X86_64 and MSVC and not PLAIN_C:
    KERNELS["avx2"] = ["/arch:AVX2"]
elif X86_64 and not PLAIN_C:
    # The tuning only orders and picks among these instructions; the code runs on any AVX2 CPU.
    KERNELS["avx2"] = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt", "-mtune=znver2"]
    KERNELS["avx2"] += ["-mprefer-vector-width=256"]
    KERNELS["avx512"] = [*KERNELS["avx2"], "-mavx512bw", "-mavx512vl"]
if WANTED_KERNELS:
    KERNELS = {name: KERNELS[name] for name in ("baseline", *WANTED_KERNELS)}

HOT_LOOPS = ("_env", "_tables", "vector")  # how the names of such boundary modules end
CORES = os.cpu_count() or 1
# Changed flags alone trigger no rebuild, so each kind of build has a folder of its own.
BUILD = "build/" + ("checked" if CHECKED else "fast") + ("-plain" if PLAIN_C else "")
# Python's own flags include -fwrapv, which would hide signed overflow. Fused multiplications would
# round the search's sums differently on different CPUs.
EXACT = ["-fno-wrapv", "-ffp-contract=off"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []


def compiler_flags() -> list[str]:
    if MSVC:
        return ["/O2"]
    common = [*EXACT, "-Wno-unused-function"]
    if CHECKED:
        return ["-O1", "-g1", *common, "-fno-omit-frame-pointer", *SANITIZERS]
    # Packing neighbouring scalars into vectors measured slower; whole loops are still vectorised.
    return [
        "-O3",
        "-g0",
        *common,
        "-fno-math-errno",
        "-fno-trapping-math",
        "-fno-tree-slp-vectorize",
        "-DCYTHON_INLINE=inline __attribute__((always_inline))",
    ]


def extension(source: Path, flags: list[str], prefix: str = "") -> Extension:
    switches = {"SPLENDOR_CHECKED": CHECKED, "SPLENDOR_PLAIN_C": PLAIN_C}
    return Extension(
        ".".join([*source.parent.parts, prefix + source.stem]),
        [source.as_posix()],
        include_dirs=[str(ENGINE / "support")],
        depends=[str(header) for header in ENGINE.glob("support/*.h")],
        define_macros=[(switch, "1") for switch, on in switches.items() if on],
        extra_compile_args=compiler_flags() + flags,
        extra_link_args=SANITIZERS,
    )


def translated(extensions: list[Extension], folder: str, **options: Any) -> list[Extension]:
    return cythonize(
        extensions,
        build_dir=f"{BUILD}/{folder}",
        nthreads=CORES,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
        **options,
    )


def sources_of(game: str | None) -> list[Extension]:
    """A game's kernels and its modules in _native, or with None all that games share."""

    def owner(path: Path) -> str | None:
        name = path.stem.partition("_")[0]
        return name if path.parent.name == "_native" and name in GAMES else None

    kernels = [
        extension(Path(f"splendor/_kernels/{name}.pyx"), flags, f"{game}_")
        for name, flags in KERNELS.items()
        if game
    ]
    # The boundary's time goes to Python's own calls, so it is optimised less, and compiles sooner.
    return kernels + [
        extension(path, [] if MSVC or path.stem.endswith(HOT_LOOPS) else ["-O1"])
        for path in sorted(Path("splendor").rglob("*.pyx"))
        if "_kernels" not in path.parts and owner(path) == game
    ]


def extensions_of(game: str) -> list[Extension]:
    # Cython tracks what `game` stands for only once in a process, so it can miss an edit.
    edited = max(source.stat().st_mtime for source in ENGINE.rglob("*.pxd"))
    is_stale = any(made.stat().st_mtime < edited for made in Path(BUILD, game).rglob("*.c"))
    return translated(
        sources_of(game), game, include_path=[".", str(ENGINE / game)], force=is_stale
    )


if __name__ == "__main__":  # Cython's worker processes may import this file
    setup(
        # The largest first, so that the cores finish together.
        ext_modules=[one for game in GAMES for one in extensions_of(game)]
        + translated(sources_of(None), "c"),
        options={"build": {"build_base": BUILD}, "build_ext": {"parallel": CORES}},
    )
