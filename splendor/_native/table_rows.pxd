# What each <game>_tables.pyx shares. columns.py gives the arguments and reads the rows.
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint64_t

from splendor._native.buffers cimport memory_of

ctypedef int32_t ByIndex[256]  # a fact about each of the engine's indexes

cdef struct Chunk:
    size_t size
    const void* events
    const int64_t* games  # the number of each event's
    const ByIndex* facts


cdef inline Chunk chunk_of(log, games, facts, size_t event_bytes, size_t fact_count) except *:
    cdef Chunk chunk
    chunk.size = len(games)
    chunk.events = memory_of(log, chunk.size * event_bytes, False)
    chunk.games = <const int64_t*>memory_of(games, chunk.size * sizeof(int64_t), False)
    chunk.facts = <const ByIndex*>memory_of(facts, fact_count * sizeof(ByIndex), False)
    return chunk


cdef inline bytes room_for(Chunk chunk, size_t row_bytes):
    """A row for each event, and one to spare."""
    return PyBytes_FromStringAndSize(NULL, (chunk.size + 1) * row_bytes)


cdef inline void* start_of(bytes rows) noexcept:
    return PyBytes_AS_STRING(rows)


cdef inline uint64_t signed_bytes(uint64_t change) noexcept nogil:
    """Undoes the borrows between the counts of a word to which counts were added and taken."""
    return (change + 0x8080808080808080ULL) ^ 0x8080808080808080ULL
