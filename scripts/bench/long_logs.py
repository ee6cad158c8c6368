"""Makes a long log of a real one, by flying it again and again while its clocks run on.

So the mix of messages is the real one's. Each function writes at least `size` bytes, and gives the
number of positions among them.
"""

import struct

PAUSE_US = 100_000  # between two flights


def mavlink_crc(data):
    crc = 0xFFFF
    for byte in data:
        mixed = (byte ^ crc) & 0xFF
        mixed = (mixed ^ mixed << 4) & 0xFF
        crc = crc >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4
    return crc


def tlog_records(log):
    """The offsets of each record's stamp, payload and checksum, and its message's id."""
    at = 0
    while at < len(log):
        start, length, flags = log[at + 8 : at + 11]
        if start == 0xFD:
            payload, message = at + 18, int.from_bytes(log[at + 15 : at + 18], "little")
        else:
            payload, message, flags = at + 14, log[at + 13], 0
        yield at, payload, payload + length, message
        at = payload + length + 2 + (13 if flags & 1 else 0)


def write_tlog(flight, out, size):
    position_id, crc_extra = 33, bytes([104])  # of GLOBAL_POSITION_INT
    log = bytearray(flight)
    records = list(tlog_records(log))
    stamps = [(at, *struct.unpack_from(">Q", log, at)) for at, *_ in records]
    positions = [record[:3] for record in records if record[3] == position_id]
    fixes = sum(any(log[payload:end][4:12]) for _, payload, end in positions)
    lap_ms = (stamps[-1][1] - stamps[0][1] + PAUSE_US) // 1000
    laps = -(-size // len(log))
    for lap in range(laps):
        for at, stamp_us in stamps:
            struct.pack_into(">Q", log, at, stamp_us + lap * lap_ms * 1000)
        for at, payload, end in positions:
            (boot_ms,) = struct.unpack_from("<I", flight, payload)
            struct.pack_into("<I", log, payload, boot_ms + lap * lap_ms)
            struct.pack_into("<H", log, end, mavlink_crc(log[at + 9 : end] + crc_extra))
        out.write(log)
    return laps * fixes


def ulog_records(log):
    """The letter and the bytes of each record."""
    at = 16
    while at + 3 <= len(log):
        length, letter = struct.unpack_from("<Hc", log, at)
        yield letter, log[at : at + 3 + length]
        at += 3 + length


def write_ulog(flight, out, size):
    """The definitions and the logged text come once, and only the data again."""
    records = list(ulog_records(flight))
    topic = b"vehicle_local_position"
    position_id = next(body[4:6] for letter, body in records if (letter, body[6:]) == (b"A", topic))
    data = [
        (body[:5], *struct.unpack_from("<Q", body, 5), body[13:])
        for letter, body in records
        if letter == b"D"
    ]
    times_us = [time_us for head, time_us, _ in data if head[3:] == position_id]
    lap_us = times_us[-1] - times_us[0] + PAUSE_US
    written, laps = out.write(flight), 1
    while written < size:
        again = (head + struct.pack("<Q", us + laps * lap_us) + rest for head, us, rest in data)
        written, laps = written + out.write(b"".join(again)), laps + 1
    return laps * len(times_us)
