"""Supports: all the places in a lattice from which the body might take off anew, or at which something happens."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from math import inf

import numpy as np

from controller import Box, Pose
from controller.vec import Z, length, vec

from ...level.model import Part
from ...sim.outlook import Ball, Fate
from ..context import Context
from ..survey.arrays import Array, labels_of, norms, placed, raised, shifts_of
from ..survey.frames import CORNERS, Frame
from ..survey.scenery import is_two_sided, outward_triangles
from ..targets import Volume, volume_of
from .lattice import Lattice
from .sight import Sight

_UPRIGHT = 0.02  # A face whose normal has less Z than this is a wall.
_LEAN = 0.01  # allowed for the difference between a round shape and its triangles
_SECTORS = 8  # directions in which faces are told apart, to find those that wedge a body between them
_MOST_POSES = 300


@dataclass
class Supports:
    """One row for each support and span. Speeds are the most that it can give."""

    span: Array
    offset: Array  # from its middle to the span's line, as seen from above
    radius: Array
    low: Array  # The feet must get this high to use it,
    top: Array  # and take off from this high. It is -inf for one that gives no take-off.
    upward: Array  # added to a jump
    speed: Array  # added to the horizontal speed
    adds: Array  # Its speeds come on top of those that the body has from anywhere else.
    slope: Array  # the rise of the ground that is run up, for each metre
    deflects: Array  # the share of a fall's speed that it turns into horizontal speed
    bounce: Array  # the share of that speed that it gives back
    crushes: Array
    thing: Array  # the number of the target or the influence that it stands for, or -1

    @classmethod
    def of(cls, span: Array, low: Array | float, top: Array | float, **others: Array | float) -> Supports:
        given = {"thing": -1, "low": low, "top": top, **others}
        columns = [np.broadcast_to(np.float32(given.get(one.name, 0.0)), len(span)) for one in fields(cls)[2:]]
        return cls(span, np.broadcast_to(np.float32(given.get("offset", 0.0)), (len(span), 2)), *columns)


def level_triangles(context: Context, solids: Mapping[Part, Pose]) -> tuple[Array, Array]:
    """Those of the static frame and of some more solids, with their copies, and the number of each one's part."""
    scenery, shifts = context.scenery(), shifts_of(context.level.wrap)
    more = [outward_triangles(part, pose) for part, pose in solids.items()]
    numbers = [np.full(len(own), context.number_of[part]) for part, own in zip(solids, more, strict=True)]
    triangles = np.concatenate([scenery.triangles, *more]) + shifts[:, None, None]
    return triangles.reshape(-1, 3, 3), np.tile(np.concatenate([scenery.parts, *numbers]), len(shifts))


def supports_in(
    context: Context, lattice: Lattice, triangles: Array, numbers: Array, fates: Mapping[Part, Fate], grab: float
) -> Supports:
    """In the order of their spans. `grab` is how far under a floor the feet may be, and still get onto it."""
    lots = _surfaces(context, lattice, triangles, numbers, grab)
    slopes = np.concatenate([lot.span[lot.top == -inf] for lot in lots])
    for frame in context.frames[1:]:
        for part in frame.parts:
            if fates.get(part, Fate.CHANGES) == Fate.CHANGES and part.finish.collide:
                lots += _changing(context, lattice, frame, part, slopes, grab)
    triangles, numbers = triangles[lattice.inside], numbers[lattice.inside]
    sight = Sight(
        context, lattice, triangles[np.array([part.finish.collide for part in context.level.parts], bool)[numbers]]
    )
    things = [(target.source, target.influence) for target in context.targets]
    things += [(one.source, one) for one in context.influences if one.kills or one.carries]
    for number, (source, influence) in enumerate(things):
        upward, speed = (influence.upward, influence.speed) if influence else (0.0, 0.0)
        lifts = bool(upward or speed or (influence and influence.carries))
        if influence and influence.carries:  # Nothing can be jumped from in there, so the two speeds don't add up.
            upward = max(0.0, upward - context.utmost.upward)
        gives = {"upward": upward, "speed": speed, "adds": bool(influence and influence.accelerates)}
        lots.append(_within(context, lattice, source, lifts, sight, thing=number, **gives))
    joined = [np.concatenate([getattr(lot, column.name) for lot in lots]) for column in fields(Supports)]
    order = np.argsort(joined[0], kind="stable")
    return Supports(*(column[order] for column in joined))


def _changing(
    context: Context, lattice: Lattice, frame: Frame, part: Part, slopes: Array, grab: float
) -> list[Supports]:
    """A solid that may move or vanish is everywhere on its path at once. `slopes` are the spans with a steep one."""
    (speed, upward), finish = frame.speeds, part.finish
    # A body that lands just before the solid turns back gains its speed twice, less what the feet brake meanwhile.
    speed += max(0.0, speed - context.feel.move.deceleration * finish.friction * frame.quickest_turn)
    speed += length(finish.belt) + upward / 2  # A rising edge shoves the round base aside.
    tilted = bool(part.motion and part.motion.turns) or abs(part.pose.z[2]) < 1 - _LEAN
    kind = {"bounce": finish.bounce, "deflects": tilted * finish.bounce, "slope": tilted, "crushes": bool(part.motion)}
    lot = _within(context, lattice, part, True, None, speed=speed, upward=upward, **kind)
    if not isinstance(part.shape, Box) or part.pose.z != Z or tilted or _is_a_hold(context, part):
        return [lot]
    # The sides of an upright box only push, unless a body can be wedged between one of them and a steep slope.
    lowest_top = part.bounds[0][2] + 2 * part.shape.extent[2] - grab
    low = np.where(np.isin(lot.span, slopes), lot.low, np.maximum(lot.low, lowest_top))
    return [replace(lot, low=low), replace(lot, top=np.full(len(low), -inf))]


def _is_a_hold(context: Context, part: Part) -> bool:
    return part.finish.climbable or bool(context.feel.jump.wall_kick and part.allows_kicks)


def _surfaces(context: Context, lattice: Lattice, triangles: Array, numbers: Array, grab: float) -> list[Supports]:
    """Floors, walls that can be climbed or kicked, and steep slopes, which speed a body up and may wedge it."""
    feel, parts = context.feel, context.level.parts
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.maximum(norms(normals), 1e-30)[:, None]
    traits = [(is_two_sided(part), part.finish.deadly, _is_a_hold(context, part)) for part in parts]
    two_sided, deadly, holds = np.array(traits, bool).reshape(-1, 3)[numbers].T
    belt, bounce = (
        np.array([(length(part.finish.belt), part.finish.bounce) for part in parts]).reshape(-1, 2)[numbers].T
    )
    normals[two_sided & (normals[:, 2] < 0)] *= -1
    up, sine = normals[:, 2], norms(normals[:, :2])
    is_floor = (up >= context.scenery().min_ground_normal_z - _LEAN) & ~deadly
    is_steep = (up > _UPRIGHT) & ~is_floor & ~deadly
    slides = bool(feel.crouch_slide.start_speed or feel.slope.slip)
    deflects = np.where(is_steep, up, np.where(is_floor, np.maximum(slides * (sine > _LEAN), 2 * bounce * sine), 0))
    holds = (holds | (is_steep & feel.slope.surf)) & ~is_floor & ~deadly
    sector = np.round(np.arctan2(normals[:, 1], normals[:, 0]) * _SECTORS / (2 * np.pi)).astype(int) % _SECTORS
    wanted = is_floor | is_steep | holds | ((abs(up) <= _UPRIGHT) & is_steep.any() & ~deadly)
    arm = feel.climb.radius + feel.climb.reach
    lots, faces = [Supports.of(np.zeros(0, int), 0.0, 0.0)], []
    for owner, low, high in lattice.pieces(np.flatnonzero(wanted & lattice.inside)):
        # The pieces of one cell that are alike become one, or a fine mesh would make millions of supports.
        cells = np.floor(((low + high) / 2 - (*lattice.origin, 0)) / lattice.spacing)
        group = labels_of(
            *cells.T, numbers[owner], np.where(is_floor[owner], -1, sector[owner] + _SECTORS * is_steep[owner])
        )
        low, high = -_greatest(group, -low), _greatest(group, high)
        slope, deflect = _greatest(group, np.stack([is_floor * sine / np.maximum(up, 0.01), deflects], 1)[owner]).T
        owner = owner[np.unique(group, return_index=True)[1]]
        box, span = lattice.spans_in(
            raised(low, _LEAN), raised(high, grab + 2 * lattice.spacing * slope.max(initial=0))
        )
        face, is_hold = owner[box], holds[owner[box]]
        supports = Supports.of(
            span,
            low[box, 2] - np.where(is_floor[face], grab, feel.body.height + arm),
            np.where(is_floor[face] | is_hold, np.minimum(high[box, 2], lattice.top[span]), -inf),
            offset=lattice.where(span) - (low + high)[box, :2] / 2,
            radius=norms((high - low)[:, :2])[box] / 2 + arm * is_hold,
            speed=belt[face],
            slope=slope[box],
            deflects=deflect[box],
            bounce=bounce[face] * is_floor[face],
        )
        useful = is_floor[face] | is_hold | is_steep[face]
        lots.append(Supports(*(getattr(supports, column.name)[useful] for column in fields(Supports))))
        faces.append(np.stack([span, face, low[box, 2], high[box, 2]], 1)[~is_floor[face]])
    span, face, low, high = np.concatenate(faces).T
    face = face.astype(int)
    both_ways = two_sided[face] & ~is_steep[face]
    return [
        *lots,
        _wedges(lattice, span.astype(int), sector[face], is_steep[face], both_ways, low, high, feel.body.radius),
    ]


def _wedges(
    lattice: Lattice,
    span: Array,
    sector: Array,
    is_steep: Array,
    both_ways: Array,
    low: Array,
    high: Array,
    radius: float,
) -> Supports:
    """A body can stand where a steep slope faces another, or a wall."""
    spans = np.unique(span[is_steep])
    near = np.isin(span, spans)
    row, sector, is_steep, both_ways = np.searchsorted(spans, span[near]), sector[near], is_steep[near], both_ways[near]
    ends = np.stack([-low[near], high[near]], 1)
    steep, faces = np.full((2, len(spans), _SECTORS, 2), -inf)
    np.maximum.at(steep, (row[is_steep], sector[is_steep]), ends[is_steep])
    np.maximum.at(faces, (row, sector), ends)
    np.maximum.at(faces, (row[both_ways], (sector[both_ways] + _SECTORS // 2) % _SECTORS), ends[both_ways])
    opposite = np.max([np.roll(faces, _SECTORS // 2 + turn, 1) for turn in (-1, 0, 1)], 0)
    shared = np.minimum(steep, opposite) + radius
    row, way = np.nonzero(shared.sum(2) > 0)
    return Supports.of(spans[row], -shared[row, way, 0], shared[row, way, 1], radius=2 * lattice.spacing)


def _within(
    context: Context, lattice: Lattice, source: Part | Ball, lifts: bool, sight: Sight | None, **others: float
) -> Supports:
    """Supports wherever the body would touch a part or a ball, anywhere on its path and in any copy."""
    body, arm = context.feel.body, context.feel.climb.radius + context.feel.climb.reach
    volume, pad = volume_of(source), max(body.radius, arm * (isinstance(source, Part) and source.finish.climbable))
    volumes = _swept(context, source, lattice.spacing) if isinstance(source, Part) and source.motion else [volume]
    spans, lows, highs = [], [], []
    for (pose, extent, radius), shift in ((one, shift) for one in volumes for shift in shifts_of(context.level.wrap)):
        corners, reach = placed(CORNERS * extent, pose) + shift, radius + pad
        margin = np.array([reach, reach, radius])
        low, high = corners.min(0) - margin, corners.max(0) + margin
        span = lattice.spans_in(low[None], raised(high[None], body.step_height))[1]
        # Seen from above, a box lies between lines that run along its three axes.
        sides = np.cross(np.array(pose[1:]), Z)[:, :2]
        sides /= np.maximum(norms(sides), 1e-9)[:, None]
        apart = np.maximum(
            0, abs((lattice.where(span) - corners.mean(0)[:2]) @ sides.T) - np.ptp(corners[:, :2] @ sides.T, axis=0) / 2
        )
        span = span[(norms(apart) if radius else apart.max(1)) <= reach + lattice.spacing * 0.75]
        lowest = np.full(len(span), low[2] - body.height - pad * (not radius))
        if isinstance(source, Ball) and sight:
            lowest = np.maximum(lowest, sight.lowest_feet(Ball(vec(corners[0].tolist()), radius), span))
        spans.append(span[lowest < inf])
        lows.append(lowest[lowest < inf])
        highs.append(np.full(len(spans[-1]), high[2]))
    span, group = np.unique(np.concatenate(spans), return_inverse=True)
    low, high = _greatest(group, np.stack([-np.concatenate(lows), np.concatenate(highs)], 1)).T
    return Supports.of(span, -low, np.minimum(high, lattice.top[span]) if lifts else -inf, radius=0.0, **others)


def _swept(context: Context, part: Part, spacing: float) -> Sequence[Volume]:
    """Volumes that together hold a moving part at all times."""
    motion = part.motion
    assert motion
    if not motion.turns and not motion.inner:
        stops = np.array([(0, 0, 0), *motion.path, *[(0, 0, 0)] * motion.loop], float)
        counts = np.ceil(norms(np.diff(stops, axis=0)) / spacing).astype(int) + 1
        if counts.sum() <= _MOST_POSES:
            offsets = np.concatenate([np.linspace(a, b, n) for a, b, n in zip(stops, stops[1:], counts, strict=False)])
            extent = tuple(half + spacing / 4 for half in part.shape.extent)
            return [Volume(part.pose.moved(tuple(offset)), extent, 0.0) for offset in offsets.tolist()]  # type: ignore[arg-type]
    low, high = np.array(part.bounds)
    return [Volume(Pose(tuple((low + high) / 2)), tuple((high - low) / 2), 0.0)]


def _greatest(groups: Array, values: Array) -> Array:
    found = np.full((groups.max(initial=-1) + 1, values.shape[1]), -inf)
    np.maximum.at(found, groups, values)
    return found
