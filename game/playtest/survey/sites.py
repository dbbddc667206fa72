"""Sites: groups of linked patches about three cells across. Moves are aimed between sites, as there are fewer."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from .arrays import Array, best_of, components, folded, labels_of, norms, placed, ranks_in, shifts_of
from .atlas import Atlas
from .frames import STATIC
from .patches import FLOOR, POINT, WATER

_SITE_CELLS = 3
_MEMBERS = 10  # This many patches of a site are looked at as the ends of a move.
_SURROUNDED = {False: 8, True: 20}  # A patch with fewer links lies at a rim: on a surface, and in water.
_POSE_SPACING, _MOST_POSES = 2.5, 24  # A moving site is looked at in poses this far apart.


class Sites:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas, patches, (a, b) = atlas, atlas.patches, atlas.links.T
        blocks = np.floor(patches.centre / (_SITE_CELLS * patches.size[:, None]))
        blocks[patches.kind == FLOOR, 2] = 0
        labels = labels_of(*blocks.T, patches.size)
        self.of_patch = site = components(len(patches), a[labels[a] == labels[b]], b[labels[a] == labels[b]])
        points, counts = patches.position, np.bincount(site)
        means = np.stack([np.bincount(site, points[:, axis]) for axis in range(3)], 1) / counts[:, None]
        self.patch = best_of(site, -norms(points - means[site]))
        """The one that is nearest to each site's middle."""
        at_rim = atlas.degree < np.where(patches.kind == WATER, _SURROUNDED[True], _SURROUNDED[False])
        ranks = ranks_in(site, at_rim + 0.01 * norms(points - means[site]) - 2 * (atlas.target >= 0))
        self.members = np.repeat(self.patch[:, None], _MEMBERS, 1)
        """Some patches of each, those at a rim first, and repeated where there are fewer."""
        self.members[site[ranks < _MEMBERS], ranks[ranks < _MEMBERS]] = np.flatnonzero(ranks < _MEMBERS)
        self.at_rim = np.bincount(site, at_rim) > 0
        self.radius = np.zeros(len(counts))
        np.maximum.at(self.radius, site, norms(points - points[self.patch][site]))

        steps = folded(points[b] - points[a], atlas.context.level.wrap)
        steps /= np.maximum(norms(steps), 1e-9)[:, None]
        self.open_side = np.zeros((len(patches), 3))
        """For each patch, which way it has no links. It is about 0 in the middle of a floor."""
        np.add.at(self.open_side, a, -steps)
        np.add.at(self.open_side, b, steps)
        outward = np.stack([np.bincount(site, self.open_side[:, axis]) for axis in range(2)], 1)
        self.outward = outward / np.maximum(norms(outward), 1.0)[:, None]

    def __len__(self) -> int:
        return len(self.patch)

    @cached_property
    def posed(self) -> tuple[Array, Array]:
        """Each site in each place where it can be: its number, and where its members then are in the world."""
        context, patches = self._atlas.context, self._atlas.patches
        numbers, points = [np.zeros(0, int)], [np.zeros((0, _MEMBERS, 3))]
        for number, frame in enumerate(context.frames):
            own = np.flatnonzero(patches.frame[self.patch] == number)
            for pose in dict.fromkeys(frame.poses(_POSE_SPACING, _MOST_POSES) + frame.rests) if len(own) else ():
                members = placed(patches.position[self.members[own]], pose)
                home = folded(members[:, :1], context.level.wrap) - members[:, :1]
                numbers.append(own)
                points.append(members if number == STATIC else members + home)
        return np.concatenate(numbers), np.concatenate(points)

    @cached_property
    def repeated(self) -> tuple[Array, Array]:
        """The same, with the copies that lie next to the home cell."""
        (numbers, points), shifts = self.posed, shifts_of(self._atlas.context.level.wrap)
        return np.tile(numbers, len(shifts)), (points + shifts[:, None, None]).reshape(-1, _MEMBERS, 3)

    @cached_property
    def can_start(self) -> Array:
        return np.asarray(self._atlas.patches.kind[self.patch] != POINT)
