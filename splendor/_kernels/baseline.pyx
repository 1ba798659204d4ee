"""One game's engine, compiled for any CPU."""
from splendor._engine.drivers.export cimport export
from splendor._engine.seam.table cimport GameTable

cdef GameTable table
capsule = export(&table)
