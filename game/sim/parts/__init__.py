"""The parts of a level that react to the player. To add a kind, subclass `Reactive` and list it in `KINDS`."""

from __future__ import annotations

from .base import PartStates, Reactive, Tick
from .crumbling import Crumbling
from .hazards import Hazards
from .switches import Switches
from .water import Waters
from .wind import Wind

KINDS: tuple[type[Reactive], ...] = (Switches, Crumbling, Wind, Waters, Hazards)

__all__ = ["KINDS", "Crumbling", "Hazards", "PartStates", "Reactive", "Switches", "Tick", "Wind"]
