"""Onsager's exact solution (1944) of the infinite square ferromagnet with no field, per spin."""

import math

import numpy as np

CRITICAL_TEMPERATURE = 2 / math.log(1 + math.sqrt(2))


def onsager(temperatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean energy and the specific heat at each of these temperatures."""
    from scipy.special import ellipe, ellipkm1  # slow to import, and only needed here

    beta = 1 / np.asarray(temperatures, np.float64)
    tanh = np.tanh(2 * beta)
    # The complementary modulus passes through 0 at the critical point, where K diverges.
    complement = 2 * tanh**2 - 1
    first, second = ellipkm1(np.maximum(complement**2, 1e-300)), ellipe(1 - complement**2)
    bracket = math.pi / 2 + complement * first
    heat = 2 / math.pi * (beta / tanh) ** 2 * (2 * (first - second) - (1 - complement) * bracket)
    return -2 / math.pi * bracket / tanh, heat
