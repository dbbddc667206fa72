"""A model that walks round a level, with a camera that avoids walls. WASD moves, Space jumps, and Q and E look."""

from typing import Any

from direct.showbase.ShowBase import ShowBase

from controller import Character, FollowCamera, Intent, Loop, World

base: Any = ShowBase()
level = base.loader.load_model("models/environment").copy_to(base.render)
level.set_scale(0.1)
world = World()
world.add_model(level)

loop = Loop(world)
hero = loop.add(Character(world, (0, -20, 1)), base.render.attach_new_node("hero"))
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
