"""The body between two ticks."""

from __future__ import annotations

from math import cos, radians
from typing import NamedTuple

from ..character import Character
from ..collision.solid import Solid
from ..easing import Damper
from ..geometry.pose import Pose
from ..modes.intent import Intent, Mode
from ..vec import ZERO, Vec, Z, add, along, dot, lerp, sub, unit, wrap_angle
from .camera.body import InterpolatedBody

_LEANING_IN = 0.7  # Input within 45 degrees of head-on counts as pushing against a wall.
_SUDDEN_TURN = cos(radians(5))  # A larger change of up in one tick is drawn as a glide. A planet's is far smaller.
_GLIDE_TIME = 0.2
_ARRIVED = 1e-4  # With less than this share of it left, a glide is over.


class _Tick(NamedTuple):
    time: float
    position: Vec
    facing: float
    turned: float  # The degrees by which platforms have turned the body since the last cut.
    frame: Pose


class Interpolator:
    """Follows a character from tick to tick, and says where to draw it between the last two."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self._stepped = True
        self._support: tuple[Solid, Vec] | None = None
        self.cut()

    def cut(self) -> None:
        """The character has been put somewhere else, so don't draw it on the way there."""
        self._before = self._after = self._shown = self._now(0.0)
        self._shift, self._cut, self._support = ZERO, True, None
        self._pushing: Vec | None = None
        self._left = Damper()  # The share of a glide that is still to go.
        self._slip, self._axis, self._angle = ZERO, Z, 0.0  # How the body's middle and its axes were off as that began.

    def _now(self, turned: float) -> _Tick:
        hero = self.character
        return _Tick(hero.world.time, hero.position, hero.facing, turned, hero.motor.frame)

    def glide(self) -> None:
        """The character has been corrected since its last tick, as by a rollback. Draw it easing to where it is now."""
        old, new, half = self._after, self._now(self._after.turned), self.character.height / 2
        change = sub(new.position, old.position)
        change = add(change, self.character.world.shift_home(change))
        self._axis, self._angle = new.frame.turn_to(old.frame.turned(self._axis, self._angle * self._left.value))
        self._slip = along(along(sub(ZERO, change), self._slip, self._left.value), sub(old.frame.z, new.frame.z), half)
        self._left = Damper(1.0, self._left.speed)
        self._before, self._after, self._shown = (
            tick._replace(position=add(tick.position, change), frame=new.frame)
            for tick in (self._before, old, self._shown)
        )

    def note_tick(self, intent: Intent | None = None, *, cut: bool = False, stepped: bool = True) -> None:
        """Call it after each tick, forward or back. Without `stepped`, the world went on and the character didn't."""
        if cut:
            self.cut()
            return
        hero = self.character
        if dot(hero.up, self._after.frame.z) < _SUDDEN_TURN:
            self.glide()
        last = self._after
        shift, self._stepped = hero.world.shift_home(sub(last.position, hero.position)), stepped
        if shift != ZERO:
            last, self._shown = (tick._replace(position=add(tick.position, shift)) for tick in (last, self._shown))
            self._shift = add(self._shift, shift)
        turned = hero.turned if hero.world.time > last.time and stepped else 0.0
        self._before, self._after = last, self._now(last.turned + turned)
        wall = hero.wall_normal if intent and hero.mode == Mode.GROUND else None
        wish = Pose().turned(Z, intent.heading).rotate((*intent.move, 0.0)) if intent and wall else ZERO
        self._pushing = wall if wall and -dot(wall, self._after.frame.rotate(unit(wish))) > _LEANING_IN else None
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
        axis, angle = (Z, 0.0) if a.frame is b.frame else b.frame.turn_to(a.frame)
        now = self._shown = _Tick(
            time,
            lerp(self._position_at(a, time), self._position_at(b, time), share),
            a.facing + wrap_angle(b.facing - a.facing) * share,
            a.turned + (b.turned - a.turned) * share,
            b.frame.turned(axis, angle * (1 - share)),
        )
        position, frame = self._gliding(now, abs(time - shown.time)) if self._left.value else (now.position, now.frame)
        normal = hero.wall_normal if hero.mode in (Mode.CLIMB, Mode.MANTLE) else hero.ground_normal
        moved = sub(now.position, self._position_at(shown, time))
        shift, cut, self._shift, self._cut = self._shift, self._cut, ZERO, False
        return InterpolatedBody(
            time=time,
            position=position,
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
            frame=frame,
        )

    def _gliding(self, now: _Tick, dt: float) -> tuple[Vec, Pose]:
        """The feet and the axes, with what is left of the glide. The body turns about its middle."""
        left = self._left.update(0.0, _GLIDE_TIME, dt)
        if abs(left) < _ARRIVED:
            self._left = Damper()
        frame = now.frame.turned(self._axis, self._angle * left)
        return along(along(now.position, self._slip, left), sub(now.frame.z, frame.z), self.character.height / 2), frame
