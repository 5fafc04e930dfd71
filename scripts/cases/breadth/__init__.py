"""The composed operations of keras.ops. Both backends share them, so only an oracle finds their faults."""

from . import arranging, elements, losses, networks, products, searches, statistics, sweeps

MODULES = [sweeps, elements, statistics, searches, arranging, products, networks, losses]
FAMILIES = [family for module in MODULES for family in module.FAMILIES]
