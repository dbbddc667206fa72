"""Drawing at low quality against a fixed-function draw of the same views: `python -m benchmarks.draw`."""

from __future__ import annotations

from time import process_time

from panda3d.core import AmbientLight, DirectionalLight, Fog, SamplerState, load_prc_file_data

from game.app import window
from game.app.game import Game
from game.level.reader import shipped_levels
from game.view.geometry import Node
from game.view.patterns import pattern_texture

from .rig import start_route, unseen_game

_VIEWS = 4


def fixed_function_twin(game: Game) -> Node:
    """The same triangles, lit, textured and fogged by OpenGL itself, with the camera moved into it."""
    view, twin = game.view, game.base.render.attach_new_node("twin")
    twin.set_shader_off(10)
    lit = twin.attach_new_node("lit")
    for light in (DirectionalLight("sun"), AmbientLight("sky")):
        light.set_color((0.5, 0.5, 0.5, 1))
        lit.set_light(twin.attach_new_node(light))
    fog, texture = Fog("fog"), pattern_texture()
    fog.set_linear_range(0, view.scene.fog)
    texture.set_minfilter(SamplerState.FT_linear_mipmap_nearest)
    lit.set_fog(fog)
    lit.set_texture(texture)
    view.avatar.root.instance_to(lit)
    for shift in view.scene.copies.shown if view.scene.copies else [(0, 0, 0)]:
        view.scene.cell.instance_under_node(lit, "copy").set_pos(*shift)
    sky = view.scene.sky.instance_under_node(twin, "sky")
    sky.set_pos(game.base.camera.get_pos())
    sky.set_scale(0.85 * view.scene.fog)
    return twin


def draw_time(game: Game) -> float:
    """Processor time, of all the renderer's threads."""
    engine, times = game.base.graphics_engine, []
    for _ in range(5):
        began = process_time()
        engine.render_frame()
        game.base.win.get_screenshot()  # which waits for the last pixel
        times.append(process_time() - began)
    began = process_time()
    game.base.win.get_screenshot()
    return min(times) - (process_time() - began)


def main() -> None:
    load_prc_file_data("", "sync-video false")
    window.PRC = window.PRC.replace("gl-version 3 2", "")  # The core profile has no fixed function.
    game = unseen_game()
    game.base.render2d.hide()
    print(f"{game.base.win.get_gsg().get_driver_renderer()}, 1280x720, mean of {_VIEWS} views along the route")
    print("level             low   fixed function   ratio (target 1.5)")
    for name in shipped_levels():
        ticks, ours, theirs = start_route(game, name), 0.0, 0.0
        for _ in range(_VIEWS):
            for _ in range(ticks // _VIEWS // 6 - 1):
                game.frame(0.1)
            ours += draw_time(game) / _VIEWS
            twin = fixed_function_twin(game)
            game.view.stage.root.hide()
            theirs += draw_time(game) / _VIEWS
            game.view.stage.root.show()
            twin.remove_node()
        print(f"{name:10} {1e3 * ours:7.1f} ms {1e3 * theirs:13.1f} ms {ours / theirs:7.2f}")


if __name__ == "__main__":
    main()
