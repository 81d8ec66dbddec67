"""Makes PNG files. Run with a folder, it puts some there for the fuzzer."""

import struct
import sys
import zlib
from pathlib import Path

GREY, COLOUR, GREY_ALPHA = 0, 2, 4


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(rows, depth=16, colour=GREY, size=None, extra=b""):
    """Each row lists its samples, channel by channel."""
    width, height = size or (len(rows[0]) // {GREY: 1, COLOUR: 3, GREY_ALPHA: 2}[colour], len(rows))
    data = b"".join(b"\0" + struct.pack(f">{len(row)}{'H' if depth == 16 else 'B'}", *row) for row in rows)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + extra + chunk(b"IDAT", zlib.compress(data, 0)) + chunk(b"IEND", b"")


if __name__ == "__main__":
    for kind in GREY, COLOUR, GREY_ALPHA:
        for bits in 8, 16:
            Path(sys.argv[1], f"{kind}-{bits}.png").write_bytes(png([[row] * 12 for row in range(5)], bits, kind))
