"""The body between two ticks."""

from __future__ import annotations

from typing import NamedTuple

from ..character import Character
from ..collision.solid import Solid
from ..geometry.pose import Pose
from ..modes.intent import Intent, Mode
from ..vec import ZERO, Vec, Z, add, dot, lerp, sub, unit, wrap_angle
from .camera.body import InterpolatedBody

_LEANING_IN = 0.7  # Input within 45 degrees of head-on counts as pushing against a wall.


class _Tick(NamedTuple):
    time: float
    position: Vec
    facing: float
    turned: float  # The degrees by which platforms have turned the body since the last cut.


class Interpolator:
    """Follows a character from tick to tick, and says where to draw it between the last two."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self._stepped = True
        self._support: tuple[Solid, Vec] | None = None
        self.cut()

    def cut(self) -> None:
        """The character has been put somewhere else, so don't draw it on the way there."""
        hero = self.character
        self._before = self._after = self._shown = _Tick(hero.world.time, hero.position, hero.facing, 0.0)
        self._shift, self._cut, self._support = ZERO, True, None
        self._pushing: Vec | None = None

    def note_tick(self, intent: Intent | None = None, *, cut: bool = False, stepped: bool = True) -> None:
        """Call it after each tick, forward or back. Without `stepped`, the world went on and the character didn't."""
        hero, last = self.character, self._after
        if cut:
            self.cut()
            return
        shift, self._stepped = hero.world.shift_home(sub(last.position, hero.position)), stepped
        if shift != ZERO:
            last, self._shown = (tick._replace(position=add(tick.position, shift)) for tick in (last, self._shown))
            self._shift = add(self._shift, shift)
        turned = hero.turned if hero.world.time > last.time and stepped else 0.0
        self._before, self._after = last, _Tick(hero.world.time, hero.position, hero.facing, last.turned + turned)
        wall = hero.wall_normal if intent and hero.mode == Mode.GROUND else None
        wish = Pose().turned(Z, intent.heading).rotate((*intent.move, 0.0)) if intent and wall else ZERO
        self._pushing = wall if wall and -dot(wall, unit(wish)) > _LEANING_IN else None
        support = hero.support
        self._support = (support, hero.support_offset) if support and support.moves else None

    def _position_at(self, tick: _Tick, time: float) -> Vec:
        """A rider is interpolated on its platform, which need not go straight from one tick to the next."""
        if self._support is None:
            return tick.position
        solid, offset = self._support
        return add(solid.carried(sub(tick.position, offset), tick.time, time), offset)

    def interpolated(self, share: float) -> InterpolatedBody:
        """The body at a share of the way from the tick before to the last one. Call it once for each frame."""
        hero, a, b, shown = self.character, self._before, self._after, self._shown
        time = a.time + (b.time - a.time) * share
        now = self._shown = _Tick(
            time,
            lerp(self._position_at(a, time), self._position_at(b, time), share),
            a.facing + wrap_angle(b.facing - a.facing) * share,
            a.turned + (b.turned - a.turned) * share,
        )
        normal = hero.wall_normal if hero.mode in (Mode.CLIMB, Mode.MANTLE) else hero.ground_normal
        moved = sub(now.position, self._position_at(shown, time))
        shift, cut, self._shift, self._cut = self._shift, self._cut, ZERO, False
        return InterpolatedBody(
            time=time,
            position=now.position,
            facing=now.facing,
            mode=hero.mode,
            crouched=hero.crouched,
            velocity=hero.own_velocity,
            normal=normal or hero.up,
            moved=moved,
            turned=now.turned - shown.turned,
            shift=shift,
            cut=cut,
            carry=sub(hero.velocity, hero.own_velocity) if self._stepped else ZERO,
            pushing=self._pushing,
        )
