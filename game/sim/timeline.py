"""The recent past of a run, for rewinding and bug reports, and the whole of it where it is being recorded."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from controller.vec import ZERO

from ..config.schema import Feel
from ..level.maps.inside import Filling
from ..level.model import Level
from .recording import inputs_text, recording_text
from .simulation import Order, Simulation, Snapshot
from .steps import LevelStamp, Step, path_text, stamp_of, step_of
from .trace import trace_line

MEMORY = 30.0


class Moment(NamedTuple):
    before: Snapshot
    order: Order  # with the feel that was in force
    after: Step


class Timeline:
    """Everything that changes the simulation in the window goes through here."""

    def __init__(self, sim: Simulation, *, record: bool = False, trace: bool = False) -> None:
        self.sim = sim
        self.recent: deque[Moment] = deque()
        self._orders: list[Order] | None = [] if record else None
        self._steps: list[Step] = []  # one for each of those orders
        self._trace: list[str] | None = [] if trace else None
        self._unchanged = 0  # how many orders have stayed as they were when `unchanged` was last called
        self._pending = Order()  # what has been done since the last tick, and goes on record with the next

    def tick(self, order: Order) -> None:
        sim = self.sim
        if order.level or order.state:
            sim.prepare(Order(level=order.level, feel=order.feel, state=order.state))
            self.recent.clear()
            self._pending = Order(level=order.level or self._pending.level, state=order.state)
        before, order = sim.save(), order._replace(level=None, state=None)
        sim.play(order)
        step = step_of(sim, LevelStamp() if self._orders is None else stamp_of(sim.level))
        self.recent.append(Moment(before, order._replace(feel=sim.base_feel), step))
        while sim.world.time - self.recent[0].before.time > MEMORY + 1e-6:
            self.recent.popleft()
        if self._orders is not None:
            self._orders.append(
                order._replace(feel=sim.base_feel, level=self._pending.level, state=self._pending.state)
            )
            self._steps.append(step)
        if self._trace is not None:
            self._trace.append(trace_line(sim))
        self._pending = Order()

    def start(self, level: Level) -> None:
        self.sim.prepare(Order(level=level))
        self.recent.clear()
        self._pending = Order(level=level)

    def reload(self, level: Level) -> None:
        """Swap in a new version of the level round the player. A recording goes on from the state that results."""
        sim, moment = self.sim, self.sim.save()
        old, started = sim.hero, self._pending.level
        self.start(level)
        sim.restore(moment)  # The switches say where the new solids are.
        # Solids are known by number, so the footing is kept only where the same one is still under the body.
        twin = old.support and sim.world.solids.get(old.support.id)
        if old.support and not (twin and twin.pose_at(moment.time) == old.support.pose_at(moment.time)):
            sim.hero.teleport(old.position, old.facing)
            sim.hero.motor.crouched = old.crouched
            sim.hero.motor.velocity = ZERO if old.motor.grounded else old.velocity
        if any(part.filled for part in level.parts):  # Nothing pushes the body out of the middle of a map's brush.
            feet = Filling(level.parts).way_out(sim.hero.position, sim.feel.body.radius, sim.hero.height)
            if feet != sim.hero.position:
                sim.hero.teleport(feet, old.facing)
        self._pending = Order(level=started and level, state=sim.save())

    def rewind(self) -> Order | None:
        """Undo the last tick, as if it had never been, and return its order. The settings stay as they are now."""
        if not self.recent:
            return None
        before, order, _ = self.recent.pop()
        self.sim.restore(before)
        if self._orders:
            undone = self._orders.pop()
            self._steps.pop()
            self._pending = Order(level=undone.level, state=undone.state)
            self._unchanged = min(self._unchanged, len(self._orders))
        if self._trace:
            self._trace.pop()
        return order

    def recording(self) -> str:
        return _text(self._orders or [], self._steps, self.sim.base_feel)

    @property
    def recorded_ticks(self) -> int:
        return len(self._orders or ())

    def recording_after(self, ticks: int) -> str:
        """What must be added to a recording of the first ticks, of which there is at least one, to make it whole."""
        orders = self._orders or []
        feel = orders[ticks - 1].feel or self.sim.base_feel
        return inputs_text(feel, _feel_only_where_it_changes(orders[ticks:], feel)) + path_text(
            self._steps[ticks:], ticks + 1
        )

    def unchanged(self) -> int:
        """How many of the ticks that had been recorded at the last call are still as they were."""
        count, self._unchanged = self._unchanged, self.recorded_ticks
        return count

    def trace(self) -> str:
        return "".join(self._trace or ())

    def bug_report(self) -> str:
        """The last 30 seconds, as an input file for the current level."""
        orders = [moment.order for moment in self.recent]
        if orders:
            orders[0] = orders[0]._replace(state=self.recent[0].before)
        level = stamp_of(self.sim.level)
        return _text(orders, [moment.after._replace(level=level) for moment in self.recent], self.sim.base_feel)


def _text(orders: list[Order], steps: list[Step], otherwise: Feel) -> str:
    feel = (orders and orders[0].feel) or otherwise
    return recording_text(feel, _feel_only_where_it_changes(orders, feel), steps)


def _feel_only_where_it_changes(orders: Iterable[Order], feel: Feel | None) -> Iterator[Order]:
    for order in orders:
        yield order._replace(feel=None) if order.feel is feel else order
        feel = order.feel
