"""A game's table of functions, and its rules as memory that only the game reads."""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.string cimport memcpy, strcmp

from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.table cimport GameTable
from splendor._engine.support cimport machine

cdef enum:
    CACHE_LINE = 64

CHECKED = machine.SPLENDOR_CHECKED


def cpu_kernels():
    """The kinds of kernel that this CPU can run, the fastest first."""
    runs = {"avx512": machine.cpu_has_avx512(), "avx2": machine.cpu_has_avx2(), "baseline": True}
    return [name for name in runs if runs[name]]


cdef void insist(bint condition, str what) except *:
    if not condition:
        raise ValueError(f"the engine was given {what}")


@cython.final
cdef class Buffer:
    """A copy of some bytes that starts on a cache line."""

    def __init__(self, bytes content not None):
        allocate(self, len(content))
        memcpy(self.data, PyBytes_AS_STRING(content), self.size)


cdef void allocate(Buffer buffer, size_t size) except *:
    buffer.memory = PyBytes_FromStringAndSize(NULL, size + CACHE_LINE)
    cdef size_t start = <size_t>PyBytes_AS_STRING(buffer.memory)
    buffer.data, buffer.size = <void*>((start + CACHE_LINE) // CACHE_LINE * CACHE_LINE), size


cdef Buffer blank_buffer(size_t size):
    cdef Buffer buffer = Buffer.__new__(Buffer)
    allocate(buffer, size)
    return buffer


cdef const GameTable* table_in(object capsule) except NULL:
    return <const GameTable*>PyCapsule_GetPointer(capsule, "splendor.game_table")


@cython.final
cdef class Engine:
    """One game, on one of its kernels."""

    def __cinit__(self, capsule):
        self.table = table_in(capsule)

    def use_kernel(self, capsule):
        """A game's kernels lay out memory alike, so its positions carry over."""
        insist(strcmp(table_in(capsule).game, self.table.game) == 0, "another game's kernel")
        self.table = table_in(capsule)


@cython.final
cdef class Ruleset:
    """Rules for one number of players, the state before a deal, and the object for each code."""

    def __cinit__(
        self, Engine engine not None, int players, bytes rules not None, bytes initial not None,
        tuple moves not None,
    ):
        insist(2 <= players <= MAX_SEATS, "too many players or too few")
        insist(
            <size_t>len(rules) == engine.table.sizes.rules
            and <size_t>len(initial) == engine.table.sizes.state,
            "another game's rules",
        )
        self.engine, self.players, self.moves = engine, players, moves
        self.rules, self.initial = Buffer(rules), Buffer(initial)
