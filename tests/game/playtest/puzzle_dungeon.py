"""Random dungeons whose switches can be undone, and whose pits have ways out that may not last."""

from random import Random
from typing import NamedTuple

from tests.game.playtest.dungeon import BOTTOM, HALF, ROOF, SPAWN, WALLS, Dungeon
from tests.game.playtest.kit import goal, marker
from tests.kit import block, slab

DROP = 2.8
TIMED, RELAYED = "t", "r"  # the names of those switches
WAYS_UP = [None, "crumbles for good", "crumbles for good", "crumbles", "lift", "climb", "riser"]


class State(NamedTuple):
    room: int
    on: frozenset
    flag: int = SPAWN
    saved: frozenset = frozenset()
    crumbled: frozenset = frozenset()  # the pits whose step has gone


class PuzzleDungeon(Dungeon):
    """It has toggles, plates that turn off, a timer, a relay, and things that need another switch."""

    start = State(0, frozenset())

    def __init__(self, seed):
        rng = self._rng = Random(seed)
        self._columns, rows = rng.choice([(2, 2), (3, 1), (3, 2), (4, 1)])
        rooms = range(self._columns * rows)
        self._floors = [0, *(-DROP * (rng.random() < 0.35) for _ in rooms[1:])]
        self._corners = {room: rng.sample([(x, y) for x in (-2.7, 2.7) for y in (-2.7, 2.7)], 4) for room in rooms}
        self._ways, self._things, self._pits, self._goal = [], [], set(), rng.choice(rooms[1:])
        self.text = block("[spawn]", position=self._at(0, 0, -2.9))
        self.text += goal(*self._at(self._goal, 0, 0), radius=rng.uniform(0.6, 1.0))
        self._add_switches(rooms)
        for kind in rng.choices(["spikes", "flag", "teleporter"], k=rng.randint(0, 3)):
            self._add(kind, rng.choice(rooms), rng.choice(rooms), self._needs() if kind == "teleporter" else [])
        self._build(rows)

    def _needs(self, own=""):
        others = [name for name in self._switches if name != own]
        return [self._rng.choice(others)] if self._rng.random() < 0.25 and others else []

    def _add_switches(self, rooms):
        rng, self._relay = self._rng, None
        self._switches = list("abc")[: rng.randint(1, 3)]
        plain, has_a_timer = list(self._switches), rng.random() < 0.35
        for name in plain:
            kind = rng.choice(["once", "once", "toggle", "key"])
            self._add(kind, rng.choice(rooms), name, self._needs(name))
            if kind == "once" and rng.random() < 0.3:
                self._add("off", rng.choice(rooms), name, [])
        if has_a_timer:
            self._add("timed", rng.choice(rooms), TIMED, self._needs(TIMED))
            self._switches += [TIMED] * 2
        if len(plain) > 1 and rng.random() < 0.4:
            a, b, kind = self._relay = (*rng.sample(plain, 2), rng.choice(["or", "and not", "latch"]))
            keys = {"when": [a, b], "at_least": 1} if kind == "or" else {"when": [a], "unless": [b]}
            mode = "once" if kind == "latch" else "hold"
            self.text += block("[[relay]]", switch={"name": RELAYED, "mode": mode}, **keys)
            self._switches += [RELAYED] * 2

    def _add(self, kind, room, what, needs):
        def has_no_place(room):
            return not self._corners[room] or (kind == "flag" and any(t[:2] == (kind, room) for t in self._things))

        room = max(self._corners, key=lambda room: len(self._corners[room])) if has_no_place(room) else room
        if has_no_place(room):
            return
        x, y, z = self._at(room, *self._corners[room].pop())
        square, more = ((x - 0.4, x + 0.4), (y - 0.4, y + 0.4), z + 0.04, 0.04), {"needs": needs} if needs else {}
        self._things.append((kind, room, what, needs))
        self.text += {
            "timed": lambda: slab(*square, switch={"name": what, "seconds": 40, **more}),
            "spikes": lambda: slab(*square, deadly=True),
            "key": lambda: marker("key", x, y, z + 1, switch=what, **more),
            "flag": lambda: marker("checkpoint", x, y, z, radius=0.5),
            "teleporter": lambda: marker(
                "teleporter", x, y, z, radius=0.5, target=self._at(what, 0, 1.8, 0.02), **more
            ),
        }.get(kind, lambda: slab(*square, switch={"name": what, "mode": kind, **more}))()

    def _wall(self, room, axis, side, other):
        centre, rng = self._at(room, 0, 0), self._rng

        def piece(half, top, thickness, depth=(0, 1), along=0, **more):
            across = sorted(centre[axis] + side * (HALF + k) for k in depth)
            along = centre[1 - axis] + along - half, centre[1 - axis] + along + half
            self.text += slab(*((along, across) if axis else (across, along)), top, thickness, **more)

        kind, pit = "wall" if other is None else rng.choice(WALLS), None
        if kind != "wall" and self._floors[room] != self._floors[other]:
            pit = min(room, other, key=self._floors.__getitem__)
            kind = "wall" if pit in self._pits else kind
            self._pits.add(pit)
        if kind == "wall":
            return piece(HALF + 1, ROOF, ROOF - BOTTOM)
        sill, switch = max(self._floors[room], self._floors[other]), rng.choice(self._switches)
        for along in (-1 - HALF / 2, 1 + HALF / 2):
            piece(HALF / 2, ROOF, ROOF - BOTTOM, along=along)
        piece(1, sill, sill - BOTTOM)
        piece(1, ROOF, ROOF - sill - 3)
        if kind != "open":
            rise = 3.2 if kind == "shuts" else -3.2
            motion = {"path": [[0, 0, rise]], "speed": 40, "switch": switch}
            piece(1, sill + 3.1 - max(0, rise), 3.2, (0.05, 0.95), motion=motion)
        up = None if pit is None else self._way_up(piece, lambda k: (-k, 0) if pit == room else (1, 1 + k))
        for start, end in (room, other), (other, room):
            self._ways += [(start, end, kind, switch, up if start == pit else None)] * bool(start != pit or up)
        return None

    def _way_up(self, piece, depth):
        """Returns its kind or, for a step that a switch raises, that switch."""
        rng = self._rng
        up = rng.choice(WAYS_UP)
        if up in ("crumbles", "crumbles for good"):
            piece(0.7, -DROP / 2, 0.2, depth(1.2), crumble={"after": 1, "back": 9 if up == "crumbles" else 3600})
        elif up == "lift":
            motion = {"path": [[0, 0, 2]], "speed": 1, "pause": rng.choice([1, 6])}
            piece(0.7, -DROP - 0.01, 0.2, depth(1.2), motion=motion)
        elif up == "climb":
            piece(0.9, 0, DROP, depth(0.1), climbable=True)
        elif up == "riser":
            up = rng.choice([name for name in self._switches if name != TIMED])
            piece(0.7, -DROP - 0.05, 1.5, depth(1.2), motion={"path": [[0, 0, 1.45]], "speed": 3, "switch": up})
        return up

    def _with(self, state, on):
        if self._relay:
            a, b, kind = self._relay
            fires = (a in on or b in on) if kind == "or" else (a in on and b not in on)
            on = on | {RELAYED} if fires else on if kind == "latch" else on - {RELAYED}
        return state._replace(on=on)

    def _after(self, state):
        for _, end, kind, switch, up in (way for way in self._ways if way[0] == state.room):
            here = state
            if up == "crumbles for good":
                yield (here := state._replace(crumbled=state.crumbled | {state.room}))
            gets_up = here != state if up == "crumbles for good" else up in WAYS_UP or up in state.on
            if gets_up and (kind == "open" or (switch in state.on) == (kind == "opens")):
                yield here._replace(room=end)
        yield state._replace(on=state.on - {TIMED})
        keys, on = {what for kind, _, what, _ in self._things if kind == "key"}, state.on
        for kind, _, what, _ in (one for one in self._things if one[1] == state.room and on.issuperset(one[3])):
            if kind == "teleporter":
                yield state._replace(room=what)
            elif kind == "spikes":
                yield State(max(0, state.flag), state.saved, state.flag, state.saved)
            elif kind != "flag":
                yield self._with(
                    state, on ^ {what} if kind == "toggle" else on - {what} if kind == "off" else on | {what}
                )
            elif state.flag != state.room or keys & (on - state.saved):
                yield state._replace(flag=state.room, saved=on)
