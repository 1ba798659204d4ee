"""Builds the extensions. Everything else about the package is in pyproject.toml."""

import copy
import os
import re
import subprocess
import sys
import sysconfig
import threading
from collections import defaultdict
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

CHECKED = os.environ.get("SPLENDOR_CHECKED") == "1"
PLAIN_C = os.environ.get("SPLENDOR_PLAIN_C") == "1"
WANTED_KERNELS = os.environ.get("SPLENDOR_BUILD_KERNELS", "").split() or ["avx2", "avx512"]
MSVC = sys.platform == "win32" and "mingw" not in sysconfig.get_platform()
X86_64 = sysconfig.get_platform().endswith(("x86_64", "amd64")) and not PLAIN_C

ENGINE = Path("splendor/engine")
NATIVE = (".pyx", ".pxd", ".pxi", ".h", ".c")
GAMES = sorted((path.parent for path in Path("splendor/games").glob("*/*.pyx")), reverse=True)
# Changed flags alone trigger no rebuild, so each kind of build has a folder of its own.
BUILD = Path("build", ("checked" if CHECKED else "fast") + ("-plain" if PLAIN_C else ""))
# Cython spends an eighth of its time on collecting garbage, unless that is put off.
CYTHON = "import gc, runpy; gc.set_threshold(500_000); runpy.run_module('cython', None, '__main__')"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
    "binding": False,
    "emit_code_comments": False,
}

# Python's own flags include -fwrapv, which would hide signed overflow. Fused multiplications would
# round the search's sums differently on different CPUs; machine.h forbids them to MSVC.
EXACT = ["-fno-wrapv", "-ffp-contract=off", "-Wno-unused-function"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
if MSVC:
    LIGHT = FULL = ["/O2"]
    KERNELS = {"avx2": ["/arch:AVX2"]}
else:
    LIGHT = ["-O1", "-g0", *EXACT]
    FULL = ["-O3", "-g0", *EXACT, "-fno-math-errno", "-fno-trapping-math"]
    # Packing neighbouring scalars into vectors measured slower; whole loops are still vectorised.
    FULL += ["-fno-tree-slp-vectorize"]
    # Left to its own judgement, GCC makes the simple bots up to a third slower.
    FULL += ["-DCYTHON_INLINE=inline __attribute__((always_inline))"]
    if CHECKED:
        # Cython's variables last as long as their function, so scopes need no checking.
        CHECKS = ["-g1", *EXACT, *SANITIZERS, "-fno-sanitize-address-use-after-scope"]
        LIGHT, FULL = ["-Og", *CHECKS], ["-O1", *CHECKS]
    AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
    # Only the network gains from AVX-512, so that kernel leaves the rest to the one for AVX2.
    AVX512 = [*AVX2, "-mavx512bw", "-mavx512vl", "-DSPLENDOR_NETWORK_ONLY"]
    KERNELS = {"avx2": AVX2, "avx512": AVX512}
KERNELS = {name: flags for name, flags in KERNELS.items() if X86_64 and name in WANTED_KERNELS}
# These only order and pick among a kernel's instructions, so an old compiler may do without them.
TUNING = ["-mtune=znver2", "-mprefer-vector-width=256"]


def extension(source: Path, name: str, flags: list[str]) -> Extension:
    folder = source.parent
    switches = {"SPLENDOR_CHECKED": CHECKED, "SPLENDOR_PLAIN_C": PLAIN_C}
    used = [ENGINE, folder, folder.with_name("base")] if folder in GAMES else [ENGINE]
    files = [path for one in used for path in one.rglob("*") if path.suffix in NATIVE]
    return Extension(
        ".".join([*folder.parts, name]),
        [source.as_posix()],
        include_dirs=[str(ENGINE / "support")],
        depends=[*map(Path.as_posix, [source, *files]), "splendor/_core.pxd", "setup.py"],
        define_macros=[(switch, "1") for switch, on in switches.items() if on],
        extra_compile_args=flags,
        extra_link_args=SANITIZERS,
    )


def extensions() -> list[Extension]:
    """The slowest first, so that the cores finish together."""
    # The bindings hold the baseline kernel, which is only a fallback where there are others.
    kinds = {name: [*FULL, *flags] for name, flags in KERNELS.items()}
    kinds["bindings"] = LIGHT if KERNELS else FULL
    order = [name for name in ("avx2", "bindings", "avx512") if name in kinds]
    games = [
        extension(game / "bindings.pyx", name, kinds[name]) for name in order for game in GAMES
    ]
    return [*games, extension(Path("splendor/_core.pyx"), "_core", LIGHT)]


def keep_out_of_line(code: str) -> str:
    """Cython makes every function of a .pxd inline. Exempt those under a comment `# noinline`."""
    names = [
        "".join(f"{len(part)}{part}_" for part in path.with_suffix("").parts) + name
        for path in Path("splendor").rglob("*.pxd")
        for name in re.findall(r"# noinline\ncdef inline .*?(\w+)\(", path.read_text("utf-8"))
    ]
    return re.sub(rf"CYTHON_INLINE(?=[\w *]*? \*?__pyx_f_({'|'.join(names)})\()", "NOINLINE", code)


class Build(build_ext):
    """Translates each extension just before it is compiled, so that both use all the cores."""

    def build_extensions(self) -> None:
        self.locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)
        self.tuning = [flag for flag in TUNING if KERNELS and not MSVC and self.accepts(flag)]
        super().build_extensions()

    def accepts(self, flag: str) -> bool:
        BUILD.mkdir(parents=True, exist_ok=True)
        (probe := BUILD / "probe.c").write_text("int probe;\n")
        try:
            self.compiler.compile([str(probe)], self.build_temp, extra_postargs=[flag])
        except CompileError:
            return False
        return True

    def translate(self, source: Path, depends: list[str]) -> Path:
        """To C, once for all of a game's extensions. It cimports its own `game` and `variant`."""
        target = BUILD / source.with_suffix(".c")
        with self.locks[target]:
            edited = max(map(os.path.getmtime, depends))
            if not target.exists() or target.stat().st_mtime < edited:
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = target.with_suffix(".draft")
                command = [sys.executable, "-c", CYTHON, source, "-o", draft]
                command += ["-I", ".", "-I", source.with_name("engine")]
                command += [f"-X{name}={value}" for name, value in DIRECTIVES.items()]
                subprocess.run(command, check=True)
                target.write_text(keep_out_of_line(draft.read_text("utf-8")), "utf-8")
        return target

    def build_extension(self, ext: Extension) -> None:
        code = self.translate(Path(ext.sources[0]), ext.depends)
        ext, name = copy.copy(ext), ext.name.rpartition(".")[2]
        if name in KERNELS:
            # A file for each kernel, since an object file is named after its source.
            code = code.with_name(f"{name}.c")
            if not code.exists():
                code.write_text(f'#define INIT PyInit_{name}\n#include "kernel.c"\n')
            ext.include_dirs = [*ext.include_dirs, str(ENGINE), str(code.parent)]
            ext.extra_compile_args = [*ext.extra_compile_args, *self.tuning]
        ext.sources = [str(code)]
        super().build_extension(ext)


setup(
    ext_modules=extensions(),
    cmdclass={"build_ext": Build},
    options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": os.cpu_count() or 1}},
)
