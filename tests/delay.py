"""A delay line for `tests/endings`, `marathon` and `wire`, since not every kernel has netem.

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
    routes: dict[socket.socket, tuple[socket.socket, float]] = {}
    for pair in pairs:
        near, far = map(listen, pair.split(":"))
        routes[near], routes[far] = (far, float(loss_percent) / 100), (near, 0)

    in_flight: deque[tuple[float, socket.socket, bytes]] = deque()
    while True:
        wait = max(0, in_flight[0][0] - time.monotonic()) if in_flight else None
        for port in select.select(list(routes), [], [], wait)[0]:
            frame, (_, _, kind, *_) = port.recvfrom(65536)
            onward, loss = routes[port]
            if kind != socket.PACKET_OUTGOING and random.random() >= loss:
                in_flight.append((time.monotonic() + delay, onward, frame))
        while in_flight and in_flight[0][0] <= time.monotonic():
            _, onward, frame = in_flight.popleft()
            onward.send(frame)


if __name__ == "__main__":
    main(*sys.argv[1:])
