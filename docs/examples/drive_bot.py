"""Plays a whole Solo match of Gem TD through `gemlock drive`, badly."""

import json
import subprocess
from typing import Any

game = subprocess.Popen(
    ["gemlock", "drive", "--mode", "solo", "--out", "mine.replay"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def ask(**request: object) -> Any:
    assert game.stdin and game.stdout
    print(json.dumps(request), file=game.stdin, flush=True)
    return json.loads(game.stdout.readline())


sites = ({"x": x, "y": y} for y in (17, 19, 16, 20, 15, 21) for x in range(6, 31))
while not ask(step=30)["over"]:
    board = ask(observe=True)["state"]["boards"][0]
    if board["phase"] == "build":
        while ask(observe=True)["state"]["boards"][0]["lumber"] > 0:
            at = next(sites)
            ask(seat=0, command={"build": at})  # A cell that would block is refused.
        while ask(seat=0, command={"upgrade": {"at": at, "track": "quality"}})["ok"]:
            pass
        ask(seat=0, command="ready")

print(ask(observe=True)["standings"])
game.communicate()
