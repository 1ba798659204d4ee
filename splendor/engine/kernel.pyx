# One game's engine, for one kind of CPU. setup.py compiles this for each of them.
from cpython.pycapsule cimport PyCapsule_New

from splendor.engine.drivers.export cimport export_game, export_network
from splendor.engine.interface.table cimport GameTable, NetworkTable

cdef extern from "machine.h":
    bint unless_network_only(bint call)

cdef GameTable game_table
cdef NetworkTable own_network

export_network(&own_network)
network_capsule = PyCapsule_New(&own_network, "splendor.network_table", NULL)
if unless_network_only(export_game(&game_table)):
    game_capsule = PyCapsule_New(&game_table, "splendor.game_table", NULL)
