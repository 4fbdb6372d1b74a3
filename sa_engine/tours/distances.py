"""How far apart two cities are."""

from enum import IntEnum


class Metric(IntEnum):
    PLANE = 0  # straight lines, unrounded
    EUC_2D = 1
    CEIL_2D = 2
    ATT = 3
    GEO = 4
    GLOBE = 5  # great-circle kilometres
    MATRIX = 6
