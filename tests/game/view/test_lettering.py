from string import ascii_letters, digits

import numpy as np
import pytest

from game.ui.canvas import Canvas, Screen
from game.view.fonts import font


@pytest.mark.parametrize("pixels", [10, 12, 14])
def test_no_letter_has_a_bar_beside_it(offscreen, pixels):
    """The letters fall between pixels, as they do in a word, and some of them lie at the edge of the font's page."""
    font.cache_clear()
    canvas = Canvas(offscreen.render2d)
    canvas.clear(Screen(480, 360))
    for index, letter in enumerate(2 * (ascii_letters + digits)):
        x, y, size = (k / canvas.zoom for k in (30 * (index % 16) + 8, 30 * (index // 16) + 15, pixels))
        canvas.text(x, y, letter, size)
        node = canvas.root.get_child(index)
        node.set_x(node.get_x() + (0.3, 0.7)[index // 62])
    for _ in range(2):
        offscreen.graphics_engine.render_frame()
    image = np.frombuffer(offscreen.win.get_screenshot().get_ram_image_as("R"), np.uint8).reshape(360, 480)[::-1]
    canvas.root.remove_node()
    for index in range(124):
        left, top = 30 * (index % 16), 30 * (index // 16)
        (inked,) = image[top : top + 30, left : left + 30].any(0).nonzero()
        assert len(inked) == np.ptp(inked) + 1, index
