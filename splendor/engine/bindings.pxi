# What every game's bindings.pyx has. Each compiles it with its own structs.
from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy, strcmp

from game cimport (
    TABLE_ROWS, Event, PurchaseRow, Result, Ruleset, State, TurnRow, begin_event, game_name,
)

from splendor._core cimport Position, log_end, make_room, require
from splendor.engine.drivers.export cimport export_game, export_network
from splendor.engine.interface.table cimport GameTable, NetworkTable

cdef GameTable game_table
cdef NetworkTable own_network


# kernel.c calls these two as well, by their names in C.
cdef void* filled_game_table "filled_game_table"() noexcept nogil:
    export_game(&game_table)
    return &game_table


cdef void* filled_network_table "filled_network_table"() noexcept nogil:
    export_network(&own_network)
    return &own_network


# The bindings are also the kernel that runs on any CPU.
game_capsule = PyCapsule_New(filled_game_table(), "splendor.game_table", NULL)
network_capsule = PyCapsule_New(filled_network_table(), "splendor.network_table", NULL)

# Each struct's size, and its fields when its bytes count up from one; see records.py.
cdef bytes counting = bytes(range(1, 256))
RESULT_PROBE = sizeof(Result), <object>(<Result*><char*>counting)[0]
EVENT_PROBE = sizeof(Event), <object>(<Event*><char*>counting)[0]
TURN_PROBE = sizeof(TurnRow), <object>(<TurnRow*><char*>counting)[0]
PURCHASE_PROBE = sizeof(PurchaseRow), <object>(<PurchaseRow*><char*>counting)[0]
# The rows of a new network that start at random: one table of the items, and one of the groups.
SEEDED_ROWS = [range(at * TABLE_ROWS, (at + 1) * TABLE_ROWS) for at in (<int>POINTS, <int>HOLDING)]


cdef State* state_of(Position position) except NULL:
    require(strcmp(position.engine.table.game, game_name()) == 0, "a position of another game")
    return <State*>position.state.data


cdef const Ruleset* rules_of(Position position) noexcept:
    return <const Ruleset*>position.rules


cdef int checked(const Ruleset* rules, int card) except -1:
    require(0 <= card < rules.card_count, "an unknown card")
    return card


cdef Event* note(Position position, int seat, int kind) except NULL:
    """The order of a seat's cards is read from the log, so a typed position needs events too."""
    make_room(&position.log, 1)
    cdef Event* event = <Event*>log_end(&position.log)
    begin_event(&state_of(position).table, kind, event)
    event.seat = seat
    position.log.count += 1
    return event


def passes(Position position not None):
    return state_of(position).table.passes


def with_windows(bytes packed not None, list windows not None):
    """A packed Ruleset, with each seat's restriction for some rounds."""
    cdef Ruleset rules
    require(len(packed) == sizeof(Ruleset), "another game's rules")
    memcpy(&rules, <char*>packed, sizeof(Ruleset))
    require(len(windows) == rules.players, "other seats")
    rules.has_windows = True
    for seat, window in enumerate(windows):
        rules.windows[<int>seat] = window
    return (<char*>&rules)[:sizeof(Ruleset)]
