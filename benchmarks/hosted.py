"""Restores and the longest ticks in a game's own `BulletWorld`: `python -m benchmarks.hosted`."""

from __future__ import annotations

from itertools import count
from time import process_time

import numpy as np
from panda3d.bullet import BulletBoxShape, BulletHeightfieldShape, BulletRigidBodyNode, BulletWorld, Z_up
from panda3d.core import LVector3f, NodePath, PNMImage, StackedPerlinNoise2

from controller import Character, Intent, World

from .tick import DT, Tick, bullet_slab, bullet_world_of, each, report, side_by_side


def _crates(bullet: BulletWorld, number: int) -> list[NodePath[BulletRigidBodyNode]]:
    """They are far from the origin."""
    crates = [NodePath(BulletRigidBodyNode("crate")) for _ in range(number)]
    for n, crate in enumerate(crates):
        crate.node().add_shape(BulletBoxShape(LVector3f(0.5)))
        crate.set_pos(100 + 3 * (n % 32), 3 * (n // 32), 0)
        bullet.attach(crate.node())
    return crates


def _restoring(distant: int) -> Tick:
    """A restore, and the tick after it."""
    bullet = bullet_slab()
    crates, world = _crates(bullet, distant), World(bullet)
    for crate in crates:
        world.refresh(crate)  # The controller knows them all, as it would after a long game.
    hero = Character(world, mass=70)
    world.step(DT)
    hero.step(Intent())
    time, state = world.time, hero.save()

    def tick() -> None:
        world.time = time
        hero.restore(state)
        world.step(DT)
        hero.step(Intent((0.0, 1.0)))

    return tick


def _on_a_height_field(cell: float, *, late: bool) -> tuple[float, float]:
    """The seconds that it takes to make a character on 2,049 by 2,049 heights, and its longest tick.

    A `late` field is attached after the character is made.
    """
    image = PNMImage(2049, 2049, 1, 65535)
    image.perlin_noise_fill(StackedPerlinNoise2(0.1, 0.1, 2, 4, 0.5, 256, 1))
    bullet = bullet_world_of(BulletHeightfieldShape(image, 4, Z_up), 0)
    field = bullet.get_rigid_body(0)
    NodePath(field).set_scale(cell, cell, 1)
    bullet.remove(field)
    if not late:
        bullet.attach(field)
    world, began = World(bullet), process_time()
    hero = Character(world, (0, 0, 3))
    made = process_time() - began
    if late:
        bullet.attach(field)

    def tick() -> None:
        world.step(DT)
        hero.step(Intent((0.0, 1.0), 30))

    longest = float(each(tick, 600).max())
    assert hero.position[2] > -2.5
    return made, longest


def _among_moving_bodies() -> float:
    """The longest tick while the game moves 200 bodies, and no task manager frees the transforms that they leave."""
    bullet = bullet_slab()
    crates, world, times = _crates(bullet, 200), World(bullet), count(0.0, DT)
    hero, longest = Character(world, mass=70), 0.0

    def tick() -> None:
        world.step(DT)
        hero.step(Intent((0.0, 1.0), 400 * world.time))

    for _ in range(3000):
        height = next(times)
        for crate in crates:
            crate.set_z(height)
        longest = max(longest, float(np.max(each(tick, 1))))
    return longest


def main() -> None:
    ours, theirs = side_by_side(_restoring(1000), _restoring(0), total=1000)
    report("A restore and a tick, with 1,000 distant bodies / 0", ours, theirs, 1.2)
    report("The longest tick among 200 moving bodies / a frame", _among_moving_bodies(), DT, 1, "ms", 1e-3)
    for cell in 1.0, 0.1:
        made, longest = _on_a_height_field(cell, late=False)
        report(f"The longest tick on {cell:g} m height cells / a frame", longest, DT, 1, "ms", 1e-3)
        print(f"    Making the character, which reads the field, took {1000 * made:.0f} ms.")
        report("    The same, attached later", _on_a_height_field(cell, late=True)[1], DT, 1, "ms", 1e-3)


if __name__ == "__main__":
    main()
