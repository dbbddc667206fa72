"""Runs an example in a real window with W held, and prints what became of it: `example_player.py FILE FRAMES [PNG]`."""

import json
import runpy
import subprocess
import sys

from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, load_prc_file_data

load_prc_file_data("", "audio-library-name null\nwin-size 480 360\nwin-origin 0 0")
ShowBase.run = lambda base: None
example = runpy.run_path(sys.argv[1])
base, hero = example["base"], example["hero"]
base.clock.set_mode(ClockObject.M_non_real_time)
base.clock.set_dt(1 / 20)
base.task_mgr.step()
subprocess.run(["xdotool", "mousemove", "99", "99", "keydown", "w"], check=True)
for _ in range(5000):
    base.graphics_engine.render_frame()
    base.dgTrav.traverse(base.dataRootNode)
    if base.mouseWatcherNode.is_button_down("w"):
        break
tilts = []
for left in reversed(range(int(sys.argv[2]))):
    base.win.set_active(left < 2)  # Drawing in software is most of the cost.
    base.task_mgr.step()
    tilts += [example["seesaw"].get_p()] if "seesaw" in example else []
if sys.argv[3:]:
    base.win.save_screenshot(sys.argv[3])
places = {name: example[name] for name in ("door", "block") if name in example} | {"model": hero.model, "eye": base.cam}
report = {name: list(path.get_pos(base.render)) for name, path in places.items()}
crates = [crate.get_y() for crate in example.get("crates", ())]
report["ups"] = [list(path.get_quat(base.render).get_up()) for path in (hero.model, base.cam)]
print(json.dumps(report | {"mode": hero.character.mode, "tilts": tilts, "crates": crates}))
