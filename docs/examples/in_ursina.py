"""The controller in Ursina, where Y is up and the axes are left-handed. It needs `pip install ursina`.

WASD moves, Space jumps, and Q and E look.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

from typing import Any

from ursina import Entity, Ursina, color, held_keys, time

from controller import Character, FollowCamera, Intent, Loop, World

base: Any = Ursina(development_mode=False, fullscreen=False)  # This sets `coordinate-system`, so it comes first.

level = Entity()
Entity(parent=level, model="cube", scale=(40, 1, 40), y=-0.5, texture="grass")
for step in range(1, 7):
    size, middle = (4, 0.3, 14 - step), (0, 0.3 * step - 0.15, 9 + step / 2)
    Entity(parent=level, model="cube", scale=size, position=middle, texture="white_cube", color=color.orange)
world = World()
world.add_model(level)

loop = Loop(world)
hero = loop.add(Character(world, (0, 0, 0)), Entity())
Entity(parent=hero.model, model="sphere", scale=(0.7, 1.7, 0.7), y=0.85, color=color.azure)
camera = FollowCamera(hero, base.cam)


def update() -> None:
    w, a, s, d, q, e, space = (held_keys[key] for key in (*"wasdqe", "space"))
    camera.look(150 * (q - e) * time.dt, 0)
    hero.intent = Intent(move=(d - a, w - s), heading=camera.aim.heading, jump=bool(space))
    camera.follow(loop.advance(time.dt))


Entity(update=update)
base.run()
