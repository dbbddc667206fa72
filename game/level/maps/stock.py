"""What each kind of entity becomes. This table and `movers` are all that the game knows of Quake.

It takes the single-player game at normal skill.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import translate
from typing import Any, NamedTuple

import numpy as np

from controller.vec import heading_of, vec

from ..arrays import Array
from ..markers import MARKERS
from .movers import GOLD, KEYS, SLACK, Movers, in_sight
from .plan import UP, Plan, Solid
from .signals import Cause, Sender, Signals
from .syntax import Entity

FEET = 24.0
"""How far a player's origin is above the feet, in units."""

_ARRIVAL_LIFT = 27.0  # Quake puts a player this far above an info_teleport_destination.
_NOT_IN_NORMAL, _NO_TOUCH = 512, 1
_ITEM_REACH, _MONSTER_REACH = (32.0, 32.0, 40.0), 32.0
_KEY_DROP, _KEY_HEIGHT = 256.0, 28.0  # A key falls up to so far to the floor, and its middle is so far above that.
_TELEPORTER_SECONDS = 0.2  # One with a name works for so long after it is fired.
_PUSH_FACTOR, _FASTEST_PUSH = 10.0, 2000.0


class _Game:
    """One map's entities, while they are turned into a plan."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.signals = Signals(plan, lambda entity: stock_of(entity).sends(self, entity))
        self.movers = Movers(plan, self.signals)
        monsters = [plan.origin(entity) for entity in plan.entities if entity.kind.startswith("monster_")]
        self._monsters = np.reshape(monsters, (-1, 3))
        self._teleporters = [entity for entity in plan.entities if entity.kind == "trigger_teleport" and entity.brushes]

    def start(self, entity: Entity, towards: Array | None = None) -> None:
        """With no angle, it faces `towards`, if that is given."""
        plan = self.plan
        feet = plan.origin(entity) - FEET * UP
        heading = plan.heading(entity) if towards is None or plan.yaw(entity) else heading_of(vec(towards - feet))
        plan.add_marker(entity, "spawn", position=plan.in_metres(feet), heading=heading)

    def other_start(self, entity: Entity) -> None:
        """Another game's, or one for several players. The first counts, in a map with no start of its own."""
        plan = self.plan
        has_start = any(kind == "spawn" for _, kind, _ in plan.markers)
        if has_start or any(other.kind in ("spawn", "info_player_start") for other in plan.entities):
            plan.left_out[entity] = "other starts"
        else:
            self.start(entity, towards=np.median(plan.brushes.polygons.points, 0))
            plan.stood_in_for[entity] = "a start of another kind, which is taken for the player's"

    def exit(self, entity: Entity) -> None:
        """Of several, the one to the next map by name counts. The others usually lead to secret levels."""
        plan, here = self.plan, self.plan.scene.path.stem.lower()
        exits = [other for other in plan.entities if other.kind == entity.kind and other.brushes]
        main = min(exits, key=lambda other: ((name := other.keys.get("map", "").lower()) <= here, name))
        if entity is main and not any(other.kind == "goal" for other in plan.entities):
            plan.add_marker(entity, "goal", **plan.box(plan.bounds(entity).grown(SLACK)))
        else:
            plan.left_out[entity] = "other exits, since a level has one goal"

    def key(self, entity: Entity) -> None:
        plan, name = self.plan, KEYS[entity.kind]
        start = plan.origin(entity)
        _, share = plan.walls.cast(start.tolist(), (start - _KEY_DROP * UP).tolist())
        floors = [start[2] - share * _KEY_DROP] * (share < 1)
        for low, high in (plan.bounds(other) for other in plan.entities if other.kind in ("func_door", "func_wall")):
            if (low[:2] <= start[:2]).all() and (start[:2] <= high[:2]).all() and 0 <= start[2] - high[2] < _KEY_DROP:
                floors.append(high[2])
        middle = np.append(start[:2], max(floors) + _KEY_HEIGHT if floors else start[2])
        color = "#ffc83c" if name == GOLD else "#c8d2e6"
        plan.add_marker(entity, "key", position=plan.in_metres(middle), switch=name, color=color)

    def teleporter(self, entity: Entity) -> None:
        plan, bounds = self.plan, self.plan.bounds(entity)
        target, named = self._target_of(entity), bool(entity.keys.get("targetname"))
        if not target:
            plan.left_out[entity] = "teleporters whose target isn't there"
            return
        if named and (self._holds_monster(entity) or not self.signals.calling(entity)):
            plan.left_out[entity] = "teleporters that bring in monsters, or that nothing turns on"
            return
        self.signals.used.add(target)
        feet = plan.origin(target) + (_ARRIVAL_LIFT * (target.kind == "info_teleport_destination") - FEET) * UP
        keys = {"target": plan.in_metres(feet), "heading": plan.heading(target)}
        if named:
            keys["needs"] = self.signals.switch(entity, self.signals.calling(entity), seconds=_TELEPORTER_SECONDS)
        plan.add_marker(entity, "teleporter", **plan.box(bounds.grown(SLACK)), **keys)

    def _target_of(self, entity: Entity) -> Entity | None:
        return next(iter(self.plan.named(entity.keys.get("target", ""))), None)

    def _holds_monster(self, teleporter: Entity) -> bool:
        low, high = self.plan.bounds(teleporter).grown(_MONSTER_REACH)
        return bool(((low <= self._monsters) & (self._monsters <= high)).all(1).any())

    def push(self, entity: Entity) -> None:
        """With a target it is Quake 3's, which throws the player so as to be highest there."""
        plan, box = self.plan, self.plan.box(self.plan.bounds(entity))
        if target := self._target_of(entity):
            self.signals.used.add(target)
            plan.add_marker(entity, "pad", **box, target=plan.in_metres(plan.origin(target)), height=0.1)
            return
        velocity = plan.direction(entity) * plan.number(entity, "speed", 1000) * _PUSH_FACTOR
        plan.add_marker(entity, "pad", **box, velocity=plan.in_metres(velocity.clip(-_FASTEST_PUSH, _FASTEST_PUSH)))

    def hurt(self, entity: Entity) -> None:
        self.plan.add_zone(entity, self.plan.bounds(entity), deadly=True)

    def trigger_sender(self, entity: Entity) -> Sender:
        plan, bounds = self.plan, self.plan.bounds(entity)
        once = entity.kind != "trigger_multiple" or plan.number(entity, "wait") < 0

        def cause() -> Cause | None:
            if plan.number(entity, "health"):
                return in_sight(plan, bounds.middle)
            return None if plan.flagged(entity, _NO_TOUCH) else Cause(bounds.grown(SLACK), once=once)

        return Sender(cause if entity.brushes else None, passes_on=True, once=once)

    def item_sender(self, entity: Entity) -> Sender:
        return Sender(lambda: Cause(self.plan.bounds(entity).grown(_ITEM_REACH), once=True))

    def monster_sender(self, entity: Entity) -> Sender:
        return Sender(lambda: in_sight(self.plan, self._met_at(entity)))

    def _met_at(self, monster: Entity) -> Array:
        """One that waits in a teleporter is met where that sends it."""
        near = self.plan.bounds(monster).grown(_MONSTER_REACH)
        targets = (self._target_of(other) for other in self._teleporters if self.plan.bounds(other).meets(near))
        return np.asarray(self.plan.origin(next(filter(None, targets), monster)) + FEET * UP)

    def solid(self, entity: Entity, **keys: Any) -> None:
        self.plan.solids[entity] = Solid(keys)

    def unknown(self, entity: Entity) -> None:
        """Brushes with no texture are most likely a volume of the entity's own game, and not walls."""
        if self.plan.textured.intersection(entity.brushes):
            self.movers.wall(entity)
            self.plan.stood_in_for.setdefault(entity, "unknown entities, whose brushes stand still as they are")
        else:
            self.plan.left_out[entity] = "unknown entities"


class Stock(NamedTuple):
    becomes: Callable[[_Game, Entity], None] | str  # or what it is, where nothing comes of it alone
    sends: Callable[[_Game, Entity], Sender] = lambda game, entity: Sender()
    needs_brushes: bool = False


def _mover(becomes: Callable[[Movers, Entity], None], sends: Callable[[Movers, Entity], Sender] | None = None) -> Stock:
    return Stock(
        lambda game, entity: becomes(game.movers, entity),
        lambda game, entity: sends(game.movers, entity) if sends and entity.brushes else Sender(),
        needs_brushes=True,
    )


_IDLE = "triggers and targets that move nothing"
TABLE = {
    " ".join(MARKERS): Stock(lambda game, entity: None),  # These and `solid` are Surefoot's own, and have its keys.
    "worldspawn func_group solid": Stock(_Game.solid),
    "func_illusionary* func_detail_illusionary": Stock(lambda game, entity: game.solid(entity, collide=False)),
    "func_wall func_detail* func_geo func_bossgate": _mover(Movers.wall),
    "func_water": Stock(lambda game, entity: game.solid(entity, water=True)),
    "func_door": _mover(Movers.door, Movers.door_sender),
    "func_door_secret": _mover(Movers.secret_door, Movers.secret_door_sender),
    "func_button": _mover(Movers.button, Movers.button_sender),
    "func_plat": _mover(Movers.lift),
    "func_train": _mover(Movers.train),
    "func_breakable func_explosive": _mover(Movers.breakable, Movers.breakable_sender),
    "func_episodegate func_areaportal": Stock("gates for the game's progress and for its renderer"),
    "info_player_start": Stock(_Game.start),
    "info_player_* *player*spawn* *player*start*": Stock(_Game.other_start),
    " ".join(KEYS): Stock(_Game.key, lambda game, entity: Sender(lambda: Cause(needs=KEYS[entity.kind], once=True))),
    "trigger_changelevel": Stock(_Game.exit, needs_brushes=True),
    "trigger_teleport": Stock(_Game.teleporter, needs_brushes=True),
    "trigger_push": Stock(_Game.push, needs_brushes=True),
    "trigger_hurt": Stock(_Game.hurt, needs_brushes=True),
    "trigger_once trigger_multiple trigger_secret": Stock(_IDLE, _Game.trigger_sender),
    "trigger_relay": Stock(_IDLE, lambda game, entity: Sender(passes_on=True)),
    "trigger_counter": Stock(_IDLE, lambda game, entity: Sender(counts=True)),
    "trigger_* path_corner info_teleport_destination info_null info_notnull": Stock(_IDLE),
    "monster_*": Stock("monsters", _Game.monster_sender),
    "item_* weapon_* ammo_*": Stock("weapons and items", _Game.item_sender),
    "trap_* misc_fireball misc_explobox* event_lightning": Stock("traps"),
    "light* ambient_* air_bubbles info_intermission": Stock("lights, sounds and cameras"),
    "*": Stock(_Game.unknown),
}
"""By patterns for the class name. The first that fits counts."""
_ROWS = [(re.compile("|".join(map(translate, names.split()))), stock) for names, stock in TABLE.items()]


def _in_omitted_layers(entities: list[Entity]) -> list[Entity]:
    """TrenchBroom's layers and groups are entities, and their members name them by `_tb_id`."""
    members: dict[str, list[Entity]] = {}
    for entity in entities:
        members.setdefault(entity.keys.get("_tb_group") or entity.keys.get("_tb_layer", ""), []).append(entity)
    omitted = [entity for entity in entities if entity.keys.get("_tb_layer_omit_from_export") == "1"]
    for entity in omitted:  # The list grows while it is read. The world is the default layer, and has no id.
        if "_tb_id" in entity.keys or entity.kind == "worldspawn":
            omitted += [
                e for e in members.pop(entity.keys.get("_tb_id", ""), []) if e.keys.get("_tb_type") != "_tb_layer"
            ]
    return omitted


def stock_of(entity: Entity) -> Stock:
    return next(stock for pattern, stock in _ROWS if pattern.match(entity.kind[:100]))


def fill(plan: Plan) -> None:
    plan.leave_out(_in_omitted_layers(plan.entities), "layers that are omitted from export, with all that is in them")
    plan.leave_out([e for e in plan.entities if plan.flagged(e, _NOT_IN_NORMAL)], "what isn't there at normal skill")
    game = _Game(plan)
    for entity in plan.entities:
        becomes, _, needs_brushes = stock_of(entity)
        if needs_brushes and not entity.brushes:
            plan.left_out[entity] = "entities that have no brushes, and need some"
        elif isinstance(becomes, str):
            plan.left_out[entity] = becomes
        else:
            becomes(game, entity)
    for entity in game.signals.used:
        if plan.left_out.get(entity) == _IDLE or entity in plan.stood_in_for:
            plan.left_out.pop(entity, None)
