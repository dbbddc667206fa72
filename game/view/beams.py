"""Soft columns of light, over the goal and in teleporters."""

from __future__ import annotations

from ..level.finish import Color
from .geometry import Node, never_cull
from .modelling import cards
from .stage import Stage


def make_beam(stage: Stage, parent: Node, repeats: int, radius: float, height: float, color: Color) -> Node:
    """It stands on its node's origin. The parent is see-through."""
    node: Node = parent.attach_new_node(cards(vertex=[(0, 0, 0)], paint=[color], size=[(radius, height)]))
    node.set_shader(stage.shader("beam", REPEATS=repeats))
    node.set_two_sided(True)
    never_cull(node)
    return node
