"""A game's features, for Python."""

from libc.stdint cimport uint64_t

from ext.backbone.bits cimport pop_lowest
from ext.games.base cimport Features, Game


def active_features(Game game not None, bint player):
    """The numbers of the features that are on, as `player` sees them."""
    cdef Features features
    cdef uint64_t bits
    cdef int plane
    cdef list active = []
    if game.encoding is None:
        raise ValueError(f"{game.spec} has no compiled features")
    game.fill_features(&features)
    for plane in range(game.encoding.planes):
        bits = features.planes[plane]
        while bits:
            active.append((64 * plane + pop_lowest(&bits)) ^ features.flips[player])
    return active
