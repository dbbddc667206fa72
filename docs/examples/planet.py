"""Walking right round a small planet, by setting `up` before each tick. The model and the camera follow by themselves.

WASD moves, Space jumps, and Q and E look.
"""

from random import Random
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.core import AmbientLight, DirectionalLight

from controller import Box, Character, FollowCamera, Intent, Loop, Pose, Sphere, World, vec

RADIUS = 8.0

base: Any = ShowBase()
base.set_background_color(0.04, 0.05, 0.12, 1)
sun, stars = base.cam.attach_new_node(DirectionalLight("sun")), base.render.attach_new_node(AmbientLight("stars"))
sun.set_hpr(30, -40, 0)
stars.node().set_color((0.4, 0.4, 0.5, 1))
base.render.set_light(sun)
base.render.set_light(stars)

world = World()
world.add(Sphere(RADIUS))
globe = base.loader.load_model("models/smiley").copy_to(base.render)
globe.set_scale(RADIUS)
globe.set_texture_off(1)
globe.set_color(0.35, 0.6, 0.35, 1)

rng = Random(1)
for _ in range(40):  # Rocks, which leave the great circle ahead of the start clear.
    hpr, size = (rng.choice((90, -90)) + rng.uniform(-50, 50), rng.uniform(-180, 180), 0), rng.uniform(0.6, 2)
    centre = vec.scale(Pose.at(vec.ZERO, hpr).z, RADIUS)
    if abs(centre[0]) > 1 + size:
        world.add(Box((size, size, size)), Pose.at(centre, hpr))
        rock = base.render.attach_new_node("rock")
        rock.set_pos_hpr_scale(centre, hpr, size)
        base.loader.load_model("models/box").copy_to(rock).set_pos(-0.5, -0.5, -0.5)
        rock.set_texture_off(1)
        rock.set_color(0.75, 0.65, 0.55, 1)

character = Character(world, (0, 0, RADIUS))


def pull_to_the_centre(dt: float) -> None:
    character.up = character.position  # Heading 0 is carried along, so it stays "onward".


loop = Loop(world, before_tick=pull_to_the_centre)
hero = loop.add(character, base.render.attach_new_node("hero"))
base.loader.load_model("models/panda").copy_to(hero.model).set_hpr_scale((180, 0, 0), 0.14)
camera = FollowCamera(hero, base.cam)
camera.look(0, -15)


def frame(task: Any) -> Any:
    w, a, s, d, q, e, space = (base.mouseWatcherNode.is_button_down(key) for key in (*"wasdqe", "space"))
    camera.look(150 * (q - e) * base.clock.dt, 0)
    hero.intent = Intent(move=(d - a, w - s), heading=camera.aim.heading, jump=space)
    camera.follow(loop.advance(base.clock.dt))
    return task.cont


base.task_mgr.add(frame)
base.run()
