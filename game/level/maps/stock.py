"""What each kind of entity becomes. This table and `movers` are all that the game knows of Quake.

It takes the single-player game at normal skill.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import translate
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from controller.vec import heading_of, vec

from ..arrays import Array
from ..markers import MARKERS
from .movers import GOLD, KEYS, SIGHT, SLACK, Movers, in_sight
from .plan import UP, Bounds, Limit, Plan, Solid
from .resting import Floors, Rest
from .signals import Cause, Sender, Signal, Signals
from .syntax import Entity

FEET = 24.0
"""How far a player's origin is above the feet, in units."""

_ARRIVAL_LIFT = 27.0  # Quake puts a player this far above an info_teleport_destination.
_NOT_IN_NORMAL, _NO_TOUCH, _PLAYER_ONLY, _SILENT = 512, 1, 1, 2
_LONGEST_REST = 3600.0
_ITEM_REACH, _ITEM_HEIGHT, _MONSTER_REACH = (32.0, 32.0, 32.0), 28.0, 32.0
_MOST_TELEPORTERS = 16  # that a monster looks for
_IN_VIEW = 0.99  # A ray that gets this far sees a box that is sunk into a wall.
_TELEPORTER_SECONDS = 0.2  # One with a name works for so long after it is fired.
_PUSH_FACTOR, _FASTEST_PUSH = 10.0, 2000.0
_MOVING = ("func_door", "func_button", "func_plat", "func_train")
_GRAVITY, _JUMP_SPEED = 800.0, 270.0
_GRAVITY_BY_NAME = {"e1m8": 100.0}  # Quake has no key for it, and goes by the map's name.


class _Game:
    """One map's entities, while they are turned into a plan."""

    def __init__(self, plan: Plan) -> None:
        monsters = [plan.origin(entity) for entity in plan.entities if entity.kind.startswith("monster_")]
        self._monsters = np.reshape(monsters, (-1, 3))  # at every skill
        plan.leave_out(
            [e for e in plan.entities if plan.flagged(e, _NOT_IN_NORMAL)], "what isn't there at normal skill"
        )
        self.plan = plan
        self.signals = Signals(plan, cache(lambda entity: stock_of(entity).sends(self, entity)))
        self.movers = Movers(plan, self.signals)

    @cached_property
    def _floors(self) -> Floors:
        return Floors(self.plan, self.movers.travels())

    def _of_kind(self, kind: str) -> list[Entity]:
        return [entity for entity in self.plan.entities if entity.kind == kind and entity.brushes]

    def world(self, entity: Entity) -> None:
        plan = self.plan
        self.solid(entity)
        gravity = plan.number(entity, "gravity", _GRAVITY_BY_NAME.get(plan.scene.path.stem.lower(), _GRAVITY))
        if gravity > 0 and gravity != _GRAVITY:
            jump = {"gravity": gravity * plan.metres, "height": _JUMP_SPEED**2 / (2 * gravity) * plan.metres}
            plan.settings = entity, {"jump": jump}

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

    @cached_property
    def _main_exit(self) -> Entity | None:
        """That to the next map by name. The others usually lead to secret levels."""
        if any(entity.kind == "goal" for entity in self.plan.entities):
            return None
        here = self.plan.scene.path.stem.lower()
        return min(
            self._of_kind("trigger_changelevel"), key=lambda e: ((to := e.keys.get("map", "").lower()) <= here, to)
        )

    def exit(self, entity: Entity) -> None:
        plan, box = self.plan, self.plan.box(self.plan.bounds(entity).grown(SLACK))
        if not self._main_exit:
            plan.left_out[entity] = "exits, since the map has a goal"
        elif entity is self._main_exit:
            plan.add_marker(entity, "goal", **box)
        else:
            plan.add_marker(
                entity, "teleporter", **box, target=plan.in_metres(plan.origin(self._main_exit) - FEET * UP)
            )
            plan.stood_in_for[entity] = "other exits, which send the player into the goal"

    def key(self, entity: Entity) -> None:
        """A marker can't ride on a door. So there is a key at each end of its way, and the door's switch picks one."""
        plan, name = self.plan, KEYS[entity.kind]
        start, carrier, end = self._rest_of(entity)
        keys = {"switch": name, "color": "#ffc83c" if name == GOLD else "#c8d2e6"}
        motions = plan.solids[carrier].motions if carrier else []
        # A door that the key itself sets off moves only once the key is gone.
        if end is not None and motions and motions[0].get("switch", name) != name and not np.allclose(start, end):
            plan.add_marker(entity, "key", position=plan.in_metres(end), needs=motions[0]["switch"], **keys)
            keys["until"] = motions[0]["switch"]
        plan.add_marker(entity, "key", position=plan.in_metres(start), **keys)

    def _rest_of(self, item: Entity) -> Rest:
        """The places of its middle."""
        self.plan.spend(item, Limit.DROPS)
        origin = self.plan.origin(item)
        start, carrier, end = self._floors.rest_of(origin) or Rest(origin - _ITEM_HEIGHT * UP)
        return Rest(start + _ITEM_HEIGHT * UP, carrier, None if end is None else end + _ITEM_HEIGHT * UP)

    def teleporter(self, entity: Entity) -> None:
        plan, signals, bounds = self.plan, self.signals, self.plan.bounds(entity)
        target, named = self._target_of(entity), bool(entity.keys.get("targetname"))
        if not target:
            plan.left_out[entity] = "teleporters whose target isn't there"
            return
        if named and (self._holds_monster(entity) or not signals.calling(entity)):
            plan.left_out[entity] = "teleporters that bring in monsters, or that nothing turns on"
            return
        signals.used.add(target)
        feet = plan.origin(target) + (_ARRIVAL_LIFT * (target.kind == "info_teleport_destination") - FEET) * UP
        needs = [signals.while_there(entity)]
        if named:
            signal = Signal({None: signals.calling(entity).causes})
            needs.append(signals.switch(entity, signal, {"seconds": _TELEPORTER_SECONDS}))
        keys = {"target": plan.in_metres(feet), "heading": plan.heading(target), "needs": [*filter(None, needs)]}
        plan.add_marker(entity, "teleporter", **plan.box(bounds.grown(SLACK)), **keys)

    def teleporter_sender(self, entity: Entity) -> Sender:
        """It fires whatever shares its destination's name. Its zone is the larger, so that it is entered first."""
        works = entity.brushes and not entity.keys.get("targetname")
        return Sender(lambda: Cause((self.plan.bounds(entity).grown(2 * SLACK),)) if works else None)

    def _target_of(self, entity: Entity) -> Entity | None:
        """A door may share the name, so a point comes first."""
        named = self.plan.named(entity.keys.get("target", ""))
        return next((other for other in named if not other.brushes), named[0]) if named else None

    def _holds_monster(self, teleporter: Entity) -> bool:
        low, high = self.plan.bounds(teleporter).grown(_MONSTER_REACH)
        return bool(((low <= self._monsters) & (self._monsters <= high)).all(1).any())

    def _is_removed(self, entity: Entity) -> bool:
        """A pad or a kill zone can't be turned off, and one that stayed would bar the way."""
        if removed := bool(self.signals.calling(entity, "killtarget")):
            self.plan.left_out[entity] = "pushes and hurt zones that a killtarget removes"
        return removed

    def push(self, entity: Entity) -> None:
        """With a target it is Quake 3's, which throws the player so as to be highest there."""
        plan, box = self.plan, self.plan.box(self.plan.bounds(entity))
        if self._is_removed(entity):
            return
        if target := self._target_of(entity):
            self.signals.used.add(target)
            plan.add_marker(entity, "pad", **box, target=plan.in_metres(plan.origin(target)), height=0.1)
            return
        velocity = plan.direction(entity) * plan.number(entity, "speed", 1000) * _PUSH_FACTOR
        plan.add_marker(entity, "pad", **box, velocity=plan.in_metres(velocity.clip(-_FASTEST_PUSH, _FASTEST_PUSH)))

    def hurt(self, entity: Entity) -> None:
        if not self._is_removed(entity):
            self.plan.add_zone(entity, self.plan.bounds(entity), deadly=True)

    def trigger_sender(self, entity: Entity) -> Sender:
        plan, bounds = self.plan, self.plan.bounds(entity)
        rests = min(_LONGEST_REST, plan.number(entity, "wait"))
        once = entity.kind != "trigger_multiple" or rests < 0

        def cause() -> Cause | None:
            if plan.number(entity, "health"):
                return in_sight(plan, entity, bounds.middle)
            return None if plan.flagged(entity, _NO_TOUCH) else Cause((bounds.grown(SLACK),), rests=rests)

        return Sender(cause if entity.brushes else None, passes_on=True, once=once)

    def item_sender(self, entity: Entity) -> Sender:
        def cause() -> Cause:
            start, _, end = self._rest_of(entity)
            return Cause(tuple(Bounds(at, at).grown(_ITEM_REACH) for at in (start, end) if at is not None))

        return Sender(cause, once=True)

    def monster_sender(self, entity: Entity) -> Sender:
        return Sender(lambda: in_sight(self.plan, entity, *self._met_at(entity)), once=True)

    @cached_property
    def _for_monsters(self) -> tuple[Array, list[Entity]]:
        """The bounds of the teleporters that may bring one in, and their destinations."""
        plan, boxes, targets = self.plan, [], []
        for entity in self._of_kind("trigger_teleport"):
            likely = entity.keys.get("targetname") or plan.flagged(entity, _SILENT) or self._holds_monster(entity)
            if likely and not plan.flagged(entity, _PLAYER_ONLY) and (target := self._target_of(entity)):
                boxes.append(plan.bounds(entity))
                targets.append(target)
        return np.array(boxes).reshape(-1, 2, 3), targets

    def _met_at(self, monster: Entity) -> list[Array]:
        """One that waits in a room with a teleporter is also met where the nearest sends it."""
        plan, eyes = self.plan, self.plan.origin(monster) + FEET * UP
        boxes, targets = self._for_monsters
        points = eyes.clip(boxes[:, 0], boxes[:, 1])
        gaps = np.linalg.norm(points - eyes, axis=1)
        for near in np.argsort(gaps)[: min(_MOST_TELEPORTERS, np.count_nonzero(gaps < SIGHT))]:
            if plan.walls.cast(eyes.tolist(), points[near].tolist())[1] > _IN_VIEW:
                return [eyes, plan.origin(targets[near]) + FEET * UP]
        return [eyes]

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
    late: bool = False  # It goes by what the others have become.


def _mover(becomes: Callable[[Movers, Entity], None], sends: Callable[[Movers, Entity], Sender] | None = None) -> Stock:
    return Stock(
        lambda game, entity: becomes(game.movers, entity),
        lambda game, entity: sends(game.movers, entity) if sends and entity.brushes else Sender(),
        needs_brushes=True,
    )


_IDLE, _ITEMS = "triggers and targets that move nothing", "weapons and items"
TABLE = {
    " ".join(MARKERS): Stock(lambda game, entity: None),  # These and `solid` are Surefoot's own, and have its keys.
    "worldspawn": Stock(_Game.world),
    "func_group solid": Stock(_Game.solid),
    "func_illusionary* func_detail_illusionary": Stock(lambda game, entity: game.solid(entity, collide=False)),
    "func_wall func_detail* func_geo func_bossgate": _mover(Movers.wall),
    "func_water": Stock(lambda game, entity: game.solid(entity, water=True)),
    "func_door": _mover(Movers.door, Movers.door_sender),
    "func_door_secret": _mover(Movers.secret_door, Movers.secret_door_sender),
    "func_button": _mover(Movers.button, Movers.button_sender)._replace(late=True),
    "func_plat": _mover(Movers.lift),
    "func_train": _mover(Movers.train),
    "func_breakable func_explosive": _mover(Movers.breakable, Movers.breakable_sender),
    "func_episodegate func_areaportal": Stock("gates for the game's progress and for its renderer"),
    "info_player_start": Stock(_Game.start),
    "info_player_* *player*spawn* *player*start*": Stock(_Game.other_start),
    " ".join(KEYS): Stock(_Game.key, lambda game, e: Sender(lambda: Cause(needs=KEYS[e.kind]), once=True), late=True),
    "trigger_changelevel": Stock(_Game.exit, needs_brushes=True),
    "trigger_teleport": Stock(_Game.teleporter, _Game.teleporter_sender, needs_brushes=True),
    "trigger_push": Stock(_Game.push, needs_brushes=True),
    "trigger_hurt": Stock(_Game.hurt, needs_brushes=True),
    "trigger_once trigger_multiple trigger_secret trigger_onlyregistered": Stock(_IDLE, _Game.trigger_sender),
    "trigger_relay": Stock(_IDLE, lambda game, entity: Sender(passes_on=True)),
    "trigger_counter": Stock(_IDLE, lambda game, entity: Sender(counts=True, once=True)),
    "trigger_* path_corner info_teleport_destination info_null info_notnull": Stock(_IDLE),
    "monster_*": Stock("monsters", _Game.monster_sender),
    "item_* weapon_* ammo_*": Stock(_ITEMS, _Game.item_sender),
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
    for entity in (entity for entity in plan.entities if entity.kind.startswith(_MOVING)):
        plan.spend(entity, Limit.MOVERS)
    game = _Game(plan)
    for entity in sorted(plan.entities, key=lambda entity: stock_of(entity).late):
        becomes, _, needs_brushes, _ = stock_of(entity)
        if needs_brushes and not entity.brushes:
            plan.left_out[entity] = "entities that have no brushes, and need some"
        elif isinstance(becomes, str):
            plan.left_out[entity] = becomes
        else:
            becomes(game, entity)
    for entity in game.signals.used:
        if plan.left_out.get(entity) == _ITEMS:
            plan.stood_in_for[entity] = "items that set something off, which reaching their place does"
        if plan.left_out.get(entity) == _IDLE or entity in plan.stood_in_for:
            plan.left_out.pop(entity, None)
