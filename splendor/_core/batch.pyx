"""A range of games, played without the GIL."""
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from splendor._core.engine cimport Buffer, Ruleset, blank_buffer, insist
from splendor._core.lineup cimport Lineup
from splendor._core.log cimport Log, log_bytes, log_end, make_room, play_into
from splendor._engine.seam.table cimport GameTable
from splendor._engine.seam.types cimport IN_STEP, Bot
from splendor._engine.support.rng cimport game_key

cdef enum:
    ROOM_IN_STEP = 171  # events after the opening; an odd number spreads the logs over the cache


def play_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count
):
    """The Result of every seat in a range of games."""
    cdef const GameTable* table = rules.engine.table
    cdef const Bot* bots = lineup.native(rules)
    cdef Py_ssize_t game_bytes = rules.players * table.sizes.result
    cdef bytes results = PyBytes_FromStringAndSize(NULL, count * game_bytes)
    cdef char* rows = PyBytes_AS_STRING(results)
    cdef Buffer states = blank_buffer(IN_STEP * table.sizes.state)
    with nogil:
        table.play_batch(
            rules.rules.data, rules.initial.data, bots, seed, first, count, states.data, rows
        )
    return results


def play_logged_games(
    Ruleset rules not None, Lineup lineup not None, uint64_t seed, uint64_t first, int count
):
    """The same Results, all the Events, and as 64-bit integers where each game's Events end."""
    cdef const GameTable* table = rules.engine.table
    cdef const Bot* bots = lineup.native(rules)
    cdef Py_ssize_t game_bytes = rules.players * table.sizes.result
    cdef bytes results = PyBytes_FromStringAndSize(NULL, count * game_bytes)
    cdef bytes boundaries = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>count * 8)
    cdef char* rows = PyBytes_AS_STRING(results)
    cdef uint64_t* ends = <uint64_t*>PyBytes_AS_STRING(boundaries)
    cdef int room = table.sizes.opening_events + ROOM_IN_STEP
    cdef Buffer states = blank_buffer(IN_STEP * table.sizes.state)
    cdef Buffer logs = blank_buffer(IN_STEP * room * table.sizes.event)
    cdef const void* ruleset = rules.rules.data
    cdef Log log = Log(table.sizes.event, NULL, 0, 0)
    cdef int counts[IN_STEP]
    cdef int together
    cdef uint64_t key
    cdef Py_ssize_t at, game = 0
    cdef char* state
    cdef char* own
    try:
        with nogil:
            while game < count:
                together = min(<int>IN_STEP, count - game)
                for at in range(together):
                    state = <char*>states.data + at * table.sizes.state
                    own = <char*>logs.data + at * room * log.event_bytes
                    key = game_key(seed, first + game + at)
                    table.deal(ruleset, rules.initial.data, state, key)
                    counts[at] = table.log_opening(ruleset, state, own)
                table.play_logged_in_step(
                    ruleset, states.data, together, bots, logs.data, room, counts
                )
                for at in range(together):
                    state = <char*>states.data + at * table.sizes.state
                    own = <char*>logs.data + at * room * log.event_bytes
                    make_room(&log, counts[at])
                    memcpy(log_end(&log), own, counts[at] * log.event_bytes)
                    log.count += counts[at]
                    play_into(&log, table, ruleset, state, bots)
                    table.summarise(ruleset, state, rows + game * game_bytes)
                    ends[game] = log.count
                    game += 1
        return results, log_bytes(&log), boundaries
    finally:
        free(log.events)


def measure_luck(
    Ruleset rules not None, Buffer network not None, uint64_t seed, uint64_t first,
    bytes events not None, bytes boundaries not None,
):
    """Each seat's luck, as 32-bit integers out of CERTAIN, in the logs of a range of games."""
    cdef const GameTable* table = rules.engine.table
    cdef const uint64_t* ends = <const uint64_t*>PyBytes_AS_STRING(boundaries)
    cdef const char* log = PyBytes_AS_STRING(events)
    cdef Py_ssize_t game, count = len(boundaries) // 8
    cdef bytes luck = PyBytes_FromStringAndSize(NULL, count * rules.players * sizeof(int32_t))
    cdef int32_t* rows = <int32_t*>PyBytes_AS_STRING(luck)
    cdef uint64_t start = 0
    insist(network.size == table.sizes.network, "weights of another shape")
    insist(count and ends[count - 1] * table.sizes.event == <size_t>len(events), "another log")
    with nogil:
        for game in range(count):
            table.measure_luck(
                network.data, rules.rules.data, rules.initial.data, game_key(seed, first + game),
                log + start * table.sizes.event, ends[game] - start, rows + game * rules.players,
            )
            start = ends[game]
    return luck
