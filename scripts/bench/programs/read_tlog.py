"""Usage: read_tlog.py LOG

Counts the positions that have a fix, in pymavlink's fastest way: it indexes the file, and decodes
only the messages that are asked for, with heartbeats and parameters.
"""

import os
import sys

os.environ["MAVLINK20"] = "1"
try:
    from pymavlink import mavutil
except ImportError:
    sys.exit(77)

log = mavutil.mavlink_connection(sys.argv[1], dialect="ardupilotmega")
positions = iter(lambda: log.recv_match(type="GLOBAL_POSITION_INT"), None)
print(sum(1 for position in positions if position.lat or position.lon))
