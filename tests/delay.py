"""A delay line for `tests/endings` and `tests/wire`, since not every kernel has netem.

Usage: delay.py ROUND_TRIP_MS LOSS_PERCENT NEAR:FAR...

It copies Ethernet frames between each pair of interfaces. A round trip between two machines
passes four such copies. Frames are lost on the way from NEAR to FAR only.
"""

import random
import select
import socket
import sys
import time
from collections import deque

EVERY_PROTOCOL = 3


def listen(interface: str) -> socket.socket:
    port = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    port.bind((interface, EVERY_PROTOCOL))
    return port


def main(round_trip_ms: str, loss_percent: str, *pairs: str) -> None:
    delay = float(round_trip_ms) / 4000
    ways: dict[socket.socket, tuple[socket.socket, float]] = {}
    for pair in pairs:
        near, far = map(listen, pair.split(":"))
        ways[near], ways[far] = (far, float(loss_percent) / 100), (near, 0)

    under_way: deque[tuple[float, socket.socket, bytes]] = deque()
    while True:
        wait = max(0, under_way[0][0] - time.monotonic()) if under_way else None
        for port in select.select(list(ways), [], [], wait)[0]:
            frame, (_, _, kind, *_) = port.recvfrom(65536)
            onward, loss = ways[port]
            if kind != socket.PACKET_OUTGOING and random.random() >= loss:
                under_way.append((time.monotonic() + delay, onward, frame))
        while under_way and under_way[0][0] <= time.monotonic():
            _, onward, frame = under_way.popleft()
            onward.send(frame)


if __name__ == "__main__":
    main(*sys.argv[1:])
