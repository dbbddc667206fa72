"""Telling the separate pieces of a mesh apart."""

from __future__ import annotations

import numpy as np

from ..art import Array


def islands(triangles: Array) -> list[Array]:
    """The groups of triangles that are joined by their corners."""
    _, corners = np.unique(triangles.reshape(-1, 3).round(5) + 0.0, axis=0, return_inverse=True)
    leaders = list(range(int(corners.max()) + 1))

    def leader(vertex: int) -> int:
        while leaders[vertex] != vertex:
            leaders[vertex] = leaders[leaders[vertex]]
            vertex = leaders[vertex]
        return vertex

    rows = corners.reshape(-1, 3).tolist()
    for a, b, c in rows:
        leaders[leader(b)] = leaders[leader(c)] = leader(a)
    labels = np.array([leader(a) for a, _, _ in rows])
    order = np.argsort(labels, kind="stable")
    return np.split(triangles[order], np.flatnonzero(np.diff(labels[order])) + 1)
