"""A character in a game's own scene and BulletWorld. Copy this file next to `controller/`, and run it.

WASD moves, Space jumps, and holding E climbs the tower. With --headless it plays itself, with no window.
"""

import sys
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import DirectionalLight, KeyboardButton, LVector3, load_prc_file_data

from controller import Character, Intent, World

DT, HEADLESS = 1 / 60, "--headless" in sys.argv
load_prc_file_data("", "audio-library-name null")
base: Any = ShowBase(windowType="none" if HEADLESS else "onscreen")
sun = base.render.attach_new_node(DirectionalLight("sun"))
sun.set_hpr(25, -55, 0)
base.render.set_light(sun)
base.render.set_texture_off(1)
bullet = BulletWorld()
boxes = {"floor": ((0, 0, -0.5), (30, 30, 1)), "step": ((0, 3, 0.15), (4, 2, 0.3)), "tower": ((0, 9, 1.5), (4, 8, 3))}
for name, (centre, size) in boxes.items():
    body, half = base.render.attach_new_node(BulletRigidBodyNode(name)), LVector3(*size) / 2
    body.node().add_shape(BulletBoxShape(half))
    body.set_pos(centre)
    bullet.attach(body.node())
    base.loader.load_model("models/box").copy_to(body).set_pos_hpr_scale(-half, (0, 0, 0), size)
base.render.find("tower").set_tag("climbable", "")
figure = base.loader.load_model("models/smiley").copy_to(base.render)
figure.set_scale(0.35, 0.35, 0.85)

world = World(bullet)  # Every rigid body in it is solid.
hero = Character(world, (0, 0, 0))


def tick(intent: Intent) -> None:
    bullet.do_physics(DT, 0)  # First the game's own bodies move,
    world.step(DT)  # then the clock,
    hero.step(intent)  # and then each character.


def frame(task: Any) -> Any:
    w, a, s, d, e, space = (base.mouseWatcherNode.is_button_down(KeyboardButton.ascii_key(key)) for key in "wasde ")
    while world.time < task.time:
        tick(Intent(move=(d - a, w - s), jump=space, climb=e))
    figure.set_pos(LVector3(*hero.position) + LVector3(0, 0, 0.85))
    base.cam.set_pos(figure.get_pos() + LVector3(0, -12, 6))
    base.cam.look_at(figure)
    return task.cont


if HEADLESS:
    for _ in range(130):
        tick(Intent(move=(0, 1), climb=True))
    node: Any = hero.support and hero.support.owner
    print(f"{hero.mode}, on the {node.name}, {hero.position[2]:.2f} m up")
else:
    base.task_mgr.add(frame)
    base.run()
