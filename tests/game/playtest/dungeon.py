"""Random dungeons of closed rooms, whose truth comes from trying every state of a plain model of them."""

from random import Random
from typing import NamedTuple

from tests.game.playtest.kit import goal, marker
from tests.kit import block, slab

PITCH, HALF, ROOF, BOTTOM, DROP = 9, 4, 4, -10, 4
WALLS = ["wall", "open", "open", "open", "opens", "opens", "shuts"]
SPAWN = -1  # in place of a checkpoint's room


class State(NamedTuple):
    room: int
    on: frozenset
    flag: int = SPAWN
    saved: frozenset = frozenset()


class Dungeon:
    """Its rooms are joined by doorways, drops, doors that open or shut for good, and teleporters."""

    start = State(0, frozenset())

    def __init__(self, seed, *, large=False):
        """A `large` one has more switches, and its doors wait for several."""
        rng = self._rng = Random(seed)
        self._large = large
        self._columns, rows = (3, 2) if large else rng.choice([(2, 2), (3, 1), (3, 2), (4, 1)])
        rooms = range(self._columns * rows)
        self._floors = [0, *(-DROP * (rng.random() < 0.25) for _ in rooms[1:])]
        self._corners = {room: rng.sample([(x, y) for x in (-2.7, 2.7) for y in (-2.7, 2.7)], 4) for room in rooms}
        self._ways, self._things, self._pits, self._goal = [], [], set(), rng.choice(rooms)
        self.text = block("[spawn]", position=self._at(0, 0, -2.9))
        self.text += goal(*self._at(self._goal, 0, 0), radius=rng.uniform(0.6, 1.3))
        self._switches = list("abcdefgh")[: rng.randint(*(5, 8) if large else (1, 3))]
        for name in self._switches:
            self._place(rng.choice(["plate", "plate", "key"]), rng.choice(rooms), name)
        for kind in rng.choices(["spikes", "flag", "teleporter"], k=rng.randint(0, 3)):
            self._place(kind, rng.choice(rooms), rng.choice(rooms))
        self._build(rows)

    def _build(self, rows):
        self.text += slab((-5, PITCH * self._columns - 4), (-5, PITCH * rows - 4), ROOF + 1)
        for room in range(self._columns * rows):
            x, y, z = self._at(room, 0, 0)
            self.text += slab((x - HALF, x + HALF), (y - HALF, y + HALF), z, z - BOTTOM)
            column, row = room % self._columns, room // self._columns
            self._wall(room, 0, 1, room + 1 if column + 1 < self._columns else None)
            self._wall(room, 1, 1, room + self._columns if row + 1 < rows else None)
            for axis in [0] * (not column) + [1] * (not row):
                self._wall(room, axis, -1, None)

    def _at(self, room, x, y, up=0.0):
        return [PITCH * (room % self._columns) + x, PITCH * (room // self._columns) + y, self._floors[room] + up]

    def _place(self, kind, room, what):
        if not self._corners[room] or (kind == "flag" and any(t[:2] == (kind, room) for t in self._things)):
            room = max(self._corners, key=lambda room: len(self._corners[room]))
        x, y, z = self._at(room, *self._corners[room].pop())
        square = (x - 0.4, x + 0.4), (y - 0.4, y + 0.4), z + 0.04, 0.04
        self._things.append((kind, room, what))
        self.text += {
            "plate": lambda: slab(*square, switch=what),
            "spikes": lambda: slab(*square, deadly=True),
            "key": lambda: marker("key", x, y, z + 1, switch=what),
            "flag": lambda: marker("checkpoint", x, y, z, radius=0.5),
            "teleporter": lambda: marker("teleporter", x, y, z, radius=0.5, target=self._at(what, 0, 2.9, 0.02)),
        }[kind]()

    def _wall(self, room, axis, side, other):
        centre = self._at(room, 0, 0)

        def piece(low, high, top, thickness, inset=0.0, **more):
            across = sorted(centre[axis] + side * k for k in (HALF + inset, HALF + 1 - inset))
            along = centre[1 - axis] + low, centre[1 - axis] + high
            self.text += slab(*((along, across) if axis else (across, along)), top, thickness, **more)

        kind = "wall" if other is None else self._rng.choice(WALLS)
        if kind != "wall" and self._floors[room] != self._floors[other]:
            pit = min(room, other, key=self._floors.__getitem__)
            kind = "wall" if pit in self._pits else kind  # A jump could lead from one high doorway to another.
            self._pits.add(pit)
        if kind == "wall":
            return piece(-HALF - 1, HALF + 1, ROOF, ROOF - BOTTOM)
        sill, switch = max(self._floors[room], self._floors[other]), [self._rng.choice(self._switches)]
        switch = (
            sorted({*switch, *self._rng.sample(self._switches, self._rng.randint(0, 2))}) if self._large else switch
        )
        piece(-HALF - 1, -1, ROOF, ROOF - BOTTOM)
        piece(1, HALF + 1, ROOF, ROOF - BOTTOM)
        piece(-1, 1, sill, sill - BOTTOM)
        piece(-1, 1, ROOF, ROOF - sill - 3)
        if kind != "open":
            rise = 3.2 if kind == "shuts" else -3.2
            motion = {"path": [[0, 0, rise]], "speed": 40, "switch": switch}
            piece(-1, 1, sill + 3.1 - max(0, rise), 3.2, 0.3, motion=motion)
        ends = [(room, other), (other, room)]
        self._ways += [(a, b, kind, switch) for a, b in ends if self._floors[a] >= self._floors[b]]
        return None

    def _after(self, state):
        for start, end, kind, switch in self._ways:
            if start == state.room and (kind == "open" or state.on.issuperset(switch) == (kind == "opens")):
                yield state._replace(room=end)
        keys = {what for kind, _, what in self._things if kind == "key"}
        for kind, _, what in (thing for thing in self._things if thing[1] == state.room):
            if kind in ("plate", "key"):
                yield state._replace(on=state.on | {what})
            elif kind == "teleporter":
                yield state._replace(room=what)
            elif kind == "spikes":
                yield state._replace(room=max(0, state.flag), on=state.saved)
            elif state.flag != state.room or keys & (state.on - state.saved):
                yield state._replace(flag=state.room, saved=state.on)

    def _reached_from(self, start):
        found, seen = [start], {start}
        for state in found:
            yield state
            found += [later for later in dict.fromkeys(self._after(state)) if later not in seen]
            seen.update(self._after(state))

    def _can_win(self, start):
        return any(state.room == self._goal for state in self._reached_from(start))

    @property
    def can_be_finished(self):
        return self._can_win(self.start)

    @property
    def traps(self):
        return [state for state in self._reached_from(self.start) if not self._can_win(state)]
