"""Usage: read_ulog.py LOG

Counts the valid positions, in pyulog's fastest way: it loads their topic alone.
"""

import sys

try:
    from pyulog import ULog
except ImportError:
    sys.exit(77)

TOPIC = "vehicle_local_position"
fields = ULog(sys.argv[1], [TOPIC]).get_dataset(TOPIC).data
print((fields["xy_valid"] & fields["z_valid"]).sum())
