"""A character with a mass in a game's own BulletWorld: a door, crates, a seesaw, and a block that is too heavy.

WASD moves, Space jumps, and Q and E look.
"""

from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import BulletBoxShape, BulletHingeConstraint, BulletRigidBodyNode, BulletWorld
from panda3d.core import AmbientLight, DirectionalLight, LVector3

from controller import Character, FollowCamera, Intent, Loop, World

base: Any = ShowBase()
base.set_background_color(0.6, 0.78, 0.92, 1)
sun, sky = base.render.attach_new_node(DirectionalLight("sun")), base.render.attach_new_node(AmbientLight("sky"))
sun.set_hpr(25, -55, 0)
sky.node().set_color((0.4, 0.4, 0.45, 1))
base.render.set_light(sun)
base.render.set_light(sky)
bullet = BulletWorld()
bullet.set_gravity((0, 0, -9.81))


def box(size: Any, centre: Any, color: Any, mass: float = 0) -> Any:
    body, half = base.render.attach_new_node(BulletRigidBodyNode("box")), LVector3(*size) / 2
    body.node().add_shape(BulletBoxShape(half))
    body.node().set_mass(mass)
    body.set_pos(centre)
    bullet.attach(body.node())
    model = base.loader.load_model("models/box").copy_to(body)
    model.set_pos_hpr_scale(-half, (0, 0, 0), size)
    model.set_texture_off(1)
    model.set_color(*color, 1)
    return body


GRASS, STONE, WOOD = (0.35, 0.55, 0.3), (0.6, 0.6, 0.62), (0.75, 0.5, 0.25)
box((60, 60, 1), (0, 10, -0.5), GRASS)
for side in (-1, 1):
    box((4, 0.3, 2.4), (2.9 * side, 3, 1.2), STONE)
door = box((1.5, 0.08, 2.1), (0, 3, 1.1), WOOD, mass=25)
bullet.attach(BulletHingeConstraint(door.node(), (-0.75, 0, 0), (0, 0, 1)))
seesaw = box((2.4, 5, 0.1), (0, 10, 0.3), WOOD, mass=30)
bullet.attach(BulletHingeConstraint(seesaw.node(), (0, 0, 0), (1, 0, 0)))
crates = [box((1, 1, 1), (x, 16, 0.5), WOOD, mass=15) for x in (-1.1, 0, 1.1)]
block = box((6, 2, 2), (0, 22, 1), STONE, mass=5000)

world = World(bullet)  # Every rigid body in it is solid.
loop = Loop(world, before_tick=lambda dt: bullet.do_physics(dt, 0))
hero = loop.add(Character(world, (0, 0, 0), mass=70), base.render.attach_new_node("hero"))
base.loader.load_model("models/panda").copy_to(hero.model).set_hpr_scale((180, 0, 0), 0.14)
camera = FollowCamera(hero, base.cam)


def frame(task: Any) -> Any:
    w, a, s, d, q, e, space = (base.mouseWatcherNode.is_button_down(key) for key in (*"wasdqe", "space"))
    camera.look(150 * (q - e) * base.clock.dt, 0)
    hero.intent = Intent(move=(d - a, w - s), heading=camera.aim.heading, jump=space)
    camera.follow(loop.advance(base.clock.dt))
    return task.cont


base.task_mgr.add(frame)
base.run()
