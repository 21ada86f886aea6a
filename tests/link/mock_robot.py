"""A robot's end of the link, from the leagues' headers alone. It imports nothing of the referee's.

mock_robot.py PROTOCOL TEAM PLAYER LISTEN_HOST OWN_HOST CONTROL_PORT RETURN_PORT MESSAGE_PORT

It prints what it believes whenever that changes, and answers each packet. On its input it takes
"pose X Y HEADING FALLEN", in millimetres, and "talk COUNT BYTES".
"""

import os
import select
import socket
import struct
import sys
from contextlib import suppress

STATES = ["initial", "ready", "set", "playing", "finished", "standby"]
HSL_PLAYS = [
    None,
    "direct_free_kick",
    "indirect_free_kick",
    "penalty_kick",
    "kick_in",
    "goal_kick",
    "corner_kick",
]
SPL_PLAYS = [None, "goal_kick", "direct_free_kick", "corner_kick", "kick_in", "penalty_kick"]
HL_PLAYS = [None] * 4 + [*HSL_PLAYS[1:4], "corner_kick", "goal_kick", "kick_in"]
# Size, version, where the teams start, and the bytes of a team and of a player.
SHAPES = {
    "hsl-v20": (158, 20, 18, 70, 3),
    "hsl-v19": (198, 19, 18, 90, 4),
    "spl-v18": (118, 18, 18, 50, 2),
    "hl-v12": (688, 12, 24, 332, 6),
}


def belief(data, protocol, team, player):
    size, version, start, team_size, player_size = SHAPES[protocol]
    if len(data) != size or data[:5] != b"RGme" + bytes([version]):
        return None
    starts = [start, start + team_size]
    is_left = data[start] == team
    own, other = starts if is_left else starts[::-1]
    if data[own] != team:
        return None
    if protocol == "hl-v12":
        state, first_half, kicking, secondary, takers, step = data[9:15]
        set_play, score_at, players_at, budget = HL_PLAYS[secondary], 2, 266, None
        kicking, stopped = takers if set_play else kicking, bool(set_play) and step != 1
    else:
        state, number, first_half, kicking = data[10:14]
        is_spl, score_at, players_at = protocol == "spl-v18", 4, 10
        set_play, stopped = (SPL_PLAYS if is_spl else HSL_PLAYS)[number], not is_spl and data[8] == 1
        (budget,) = struct.unpack_from("<H", data, own + 8)
    return {
        "state": STATES[state],
        "moves": STATES[state] in ("ready", "playing") and not stopped,
        "set_play": set_play,
        "kicks": None if kicking in (128, 255) else kicking == team,
        "first_half": bool(first_half),
        "left": is_left,
        "score": (data[own + score_at], data[other + score_at]),
        "penalised": data[own + players_at + (player - 1) * player_size] != 0,
        "budget": budget,
    }


def main():
    protocol, (listen_host, own_host) = sys.argv[1], sys.argv[4:6]
    team, player, control_port, return_port, message_port = map(int, sys.argv[2:4] + sys.argv[6:9])
    ear, mouth = (socket.socket(socket.AF_INET, socket.SOCK_DGRAM) for _ in range(2))
    ear.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    ear.bind((listen_host, control_port))
    mouth.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    mouth.bind((own_host, 0))
    print(None, flush=True)
    known = controller = None
    pose = -1000.0 * player, 500.0, 0.0, 0
    while True:
        ready = select.select([ear, 0], [], [])[0]
        if ear in ready:
            data, (host, _) = ear.recvfrom(2000)
            if new := belief(data, protocol, team, player):
                controller = host
                if new != known:
                    print(known := new, flush=True)
        if 0 in ready:
            if not (orders := os.read(0, 2**16).decode()):
                return
            for word, *numbers in map(str.split, orders.splitlines()):
                if word == "pose":
                    pose = *map(float, numbers[:3]), int(numbers[3])
                for _ in range(int(numbers[0]) if word == "talk" else 0):
                    mouth.sendto(bytes(int(numbers[1])), (listen_host, message_port + team))
        if controller:
            full = struct.pack("<4s4B6f", b"RGrt", 4, player, team, pose[3], *pose[:3], -1, 0, 0)
            short = b"RGrt" + bytes([2, team, player, 2])
            with suppress(OSError):
                mouth.sendto(short if protocol == "hl-v12" else full, (controller, return_port))


if __name__ == "__main__":
    main()
