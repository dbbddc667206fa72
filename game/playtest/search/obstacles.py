"""Saying what stops the player short of a target: where, by how much, and which solid or switch is to blame."""

from __future__ import annotations

from math import inf

import numpy as np

from controller.vec import Vec, add, dot, flat, length, sub, unit, vec

from ..bots.runner import DIED, Runner, unpacked
from ..results import PATH_STEP, place
from ..runs import orders_of
from ..survey.arrays import norms
from ..survey.patches import FLOOR, POINT
from ..watch import Finding
from .crossings import Crossing, Try
from .explorer import Explorer
from .graph import Visit
from .paths import costs_to

_TRIES = 8  # that an obstacle gets, so that the best of them means something
_MOST_CROSSINGS = 6
_CLOSE_BY = 1.5  # A top that is no further off than this is a wall, and not a gap.
_LEVEL = 0.25  # A difference in height under this isn't worth a mention.


def obstacle_before(explorer: Explorer, target: int, kind: str, opening: str) -> Finding:
    """A finding whose text starts with `opening`, and whose recording ends with the best try."""
    tries = ((crossing, _best_try(explorer, visit, crossing)) for visit, crossing in _last_crossings(explorer, target))
    crossing, best = next((found for found in tries if found[1]), (None, None))
    if not crossing or not best:
        at = explorer.root.moment.position
        return Finding(kind, f"{opening}: the player never gets a footing from which to try", at, [])
    context, sim, parts = explorer.context, explorer.context.sim, explorer.context.level.parts
    runner, path = Runner(context, best.node.moment, best.move), [best.node.moment.position]
    runner.observe = lambda: path.append(context.level.nearest_copy(sim.hero.position, path[-1]))
    start, end = _edges(explorer, crossing)
    outcome = runner.play()
    solids = [int(number) for number in explorer.atlas.patches.part[[crossing.start, crossing.end]] if number >= 0]
    way, rise = unit(flat(sub(end, start))), round(end[2] - start[2], 1)
    gap, blocker = round(length(flat(sub(end, start))), 1), outcome.blocker
    ends = " to ".join(f"{parts[solid].source}" for solid in dict.fromkeys(solids)) if len(solids) == 2 else ""
    if blocker >= 0 and (blocker not in solids[-1:] or outcome.end == DIED) and not context.utmost.too_high(rise):
        at, solids, does = outcome.closest, [blocker], "kills the player" if outcome.end == DIED else "is in the way"
        text = f"{parts[blocker].source} {does} at {place(at)}"
    elif rise > _LEVEL and (gap < _CLOSE_BY or context.utmost.too_high(rise)):
        at, got = start, round(min(rise, max(point[2] for point in path) - start[2]), 1)
        text = f"a top {rise:.1f} m up at {place(end)}" + f", from {ends}" * bool(ends)
        if explorer.atlas.patches.kind[crossing.end] == POINT:
            text = f"the feet must get {rise:.1f} m up, from {place(start)}"
        text += f"; the best try got {got:.1f} m up, and fell {rise - got:.1f} m short"
    else:
        high_enough = [point for point in path if point[2] >= end[2] - context.plain.grab]
        at, got = start, round(min(gap, max((dot(sub(point, start), way) for point in high_enough), default=0.0)), 1)
        text = f"a gap of {gap:.1f} m at {place(start)}" + f", from {ends}" * bool(ends)
        text += f", which is {abs(rise):.1f} m {'higher' if rise > 0 else 'lower'}" * (abs(rise) > _LEVEL)
        text += f"; the best try crossed {max(0.0, got):.1f} m, and fell {gap - max(0.0, got):.1f} m short"
    sim.restore(best.node.moment.snapshot)
    near = [part for frame in crossing.frames for part in context.frames[frame].parts[:1]]
    for part in [parts[blocker]] if blocker >= 0 and sim.explain(parts[blocker]) else near:
        if why := sim.explain(part):
            text += f"; {why}" if [context.number_of[part]] == solids else f"; as for {part.source}, {why}"
            solids.append(context.number_of[part])
            late = _lateness(explorer, part.key, at)
            text += f"; the best try got there {late:.1f} s too late" * (0 < late < inf)
    orders = best.node.orders() + orders_of(unpacked(outcome.packed))
    begins = round(best.node.ticks * sim.dt / PATH_STEP)
    return Finding(kind, f"{opening}: {text}", at, orders, begins, (start, end), tuple(dict.fromkeys(solids)))


def _lateness(explorer: Explorer, subject: str, at: Vec) -> float:
    """By how many seconds the quickest try came to a place too late for a fact that lapses, or inf if none had it."""
    dt, found = explorer.context.sim.dt, inf
    crossings = (crossing for crossing in explorer.crossings.all.values() if subject in (crossing.subjects or ()))
    for one in (one for c in crossings for tally in c.tallies.values() for best in tally.best.values() for one in best):
        walk = length(sub(at, one.node.moment.position)) / explorer.context.plain.speed
        for node in one.node.lineage():
            lapses = [left for fact, left in node.moment.facts.items() if fact.subject == subject and left < inf]
            found = min(found, (one.node.ticks - node.ticks) * dt + walk - max(lapses, default=-inf))
    return found


def _last_crossings(explorer: Explorer, target: int) -> list[tuple[Visit, Crossing]]:
    """The crossings from what has been reached that lead most directly to a target, the best first."""
    crossings, visits = explorer.crossings, dict[int, Visit]()
    for visit in sorted(explorer.graph.visits.values(), key=lambda visit: sum(map(len, visit.state))):
        if visit.first.is_fair and visit.first.moment.place:
            visits[visit.region] = visit  # The state with the most facts has the most doors open.
    # Where the target stands on a floor, it is that floor's edge which has to be got to.
    atlas = explorer.atlas
    points = [atlas.place(row)._replace(kind=FLOOR) for row in np.flatnonzero(atlas.region == target).tolist()]
    floors = {int(atlas.region[row]) for row in atlas.locate(points) if row >= 0} - explorer.reached
    target = min(floors, default=target)
    crossings.bridge(set(visits), target)
    ahead = costs_to(explorer, [target])
    costs = {
        crossing: crossing.cost + ahead.get(crossing.target, (inf,))[0]
        for region in visits
        for crossing in crossings.out[region]
        if crossing.end >= 0 and not crossing.indirect and crossing.target not in explorer.reached
    }
    return [(visits[crossing.source], crossing) for crossing in sorted(costs, key=costs.__getitem__)[:_MOST_CROSSINGS]]


def _best_try(explorer: Explorer, visit: Visit, crossing: Crossing) -> Try | None:
    tally = crossing.tallies[crossing.local(visit.state)]
    tally.best.setdefault(visit, [])
    explorer.play(explorer.attempts(visit, crossing, tally, range(_TRIES)))
    return next((one for tries in (tally.best[visit], *tally.best.values()) for one in tries), None)


def _edges(explorer: Explorer, crossing: Crossing) -> tuple[Vec, Vec]:
    """The nearest two points of the rims of a crossing's patches and their neighbours, where those then are."""
    atlas, patches, sides = explorer.atlas, explorer.atlas.patches, []
    here = atlas.at_start[crossing.start] if crossing.start >= 0 else atlas.at_start[crossing.end] - crossing.offset
    for row, at in ((crossing.start, here), (crossing.end, here + crossing.offset)):
        rims = patches.rim[[row, *explorer.walks.neighbours(row)]] - patches.position[row] if row >= 0 else np.zeros(3)
        sides.append(at + rims.reshape(-1, 3))
    first, last = divmod(int(norms(sides[1] - sides[0][:, None]).argmin()), len(sides[1]))
    start, end = vec(sides[0][first].tolist()), vec(sides[1][last].tolist())
    if patches.kind[crossing.end] == POINT:  # Only its reach has to be got to.
        end = add(end, (0.0, 0.0, min(0.0, crossing.rise - (end[2] - start[2])) * (crossing.rise > 0)))
    return start, end
