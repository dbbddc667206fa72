"""A character in a game's own scene and BulletWorld. Copy this file next to `controller/`, and run it.

WASD moves, Space jumps, and holding E climbs the tower. With --headless it plays itself, with no window.
"""

from __future__ import annotations

import sys
from typing import Any

from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import ClockObject, DirectionalLight, KeyboardButton, LVector3, NodePath, load_prc_file_data

from controller import Character, Intent, World

DT = 1 / 60
HEADLESS = "--headless" in sys.argv


class Game(ShowBase):
    def __init__(self) -> None:
        load_prc_file_data("", "audio-library-name null")
        super().__init__(windowType="none" if HEADLESS else "onscreen")
        sun = self.render.attach_new_node(DirectionalLight("sun"))
        sun.set_hpr(25, -55, 0)
        self.render.set_light(sun)
        self.bullet = BulletWorld()
        self.add_box("floor", LVector3(0, 0, -0.5), LVector3(30, 30, 1))
        self.add_box("step", LVector3(0, 3, 0.15), LVector3(4, 2, 0.3))
        self.add_box("tower", LVector3(0, 9, 1.5), LVector3(4, 8, 3)).set_tag("climbable", "")

        self.world = World(self.bullet)  # Every rigid body in it is solid.
        self.hero = Character(self.world, (0, 0, 0))
        self.figure = self.render.attach_new_node("figure")
        self.figure.set_color_scale(1, 0.5, 0.1, 1)
        self.show("smiley", self.figure, LVector3(0, 0, 0.85), LVector3(0.35, 0.35, 0.85))
        self.owed = 0.0

    def show(self, name: str, parent: NodePath[Any], position: LVector3, size: LVector3) -> None:
        if model := self.loader.load_model(f"models/{name}"):
            model.set_texture_off(1)
            model.copy_to(parent).set_pos_hpr_scale(position, (0, 0, 0), size)

    def add_box(self, name: str, centre: LVector3, size: LVector3) -> BulletRigidBodyNode:
        body = self.render.attach_new_node(BulletRigidBodyNode(name))
        body.node().add_shape(BulletBoxShape(size / 2))
        body.set_pos(centre)
        self.bullet.attach(body.node())
        self.show("box", body, -size / 2, size)
        return body.node()

    def tick(self, intent: Intent) -> None:
        self.bullet.do_physics(DT, 0)  # First the game's own bodies move,
        self.world.step(DT)  # then the clock,
        self.hero.step(intent)  # and then each character.

    def frame(self, task: Task) -> int:
        w, a, s, d, e, space = (self.mouseWatcherNode.is_button_down(KeyboardButton.ascii_key(k)) for k in "wasde ")
        self.owed = min(self.owed + ClockObject.get_global_clock().dt, 0.1)
        while self.owed >= DT:
            self.owed -= DT
            self.tick(Intent(move=(d - a, w - s), jump=space, climb=e))
        self.figure.set_pos_hpr(self.hero.position, (self.hero.facing + 180, 0, 0))
        self.cam.set_pos(self.figure.get_pos() + LVector3(0, -12, 6))
        self.cam.look_at(self.figure)
        return task.cont


game = Game()
if HEADLESS:
    for _ in range(130):
        game.tick(Intent(move=(0, 1), climb=True))
    support = game.hero.support
    print(
        f"{game.hero.mode}, on the {support and getattr(support.owner, 'name', '')}, {game.hero.position[2]:.2f} m up"
    )
else:
    game.disable_mouse()
    game.task_mgr.add(game.frame)
    game.run()
