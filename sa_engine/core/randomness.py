"""Random numbers from one 64-bit counter (SplitMix64).

A stream is a one-element array, so a checkpoint is a copy of it. Owning the generator keeps
a seed's run the same whatever NumPy changes, and links rely on that.
"""

import math
import secrets

import numpy as np

from sa_engine.core.compiled import inline, kernel
from sa_engine.core.errors import require_count

MAX_SEED = 2**53 - 1  # the largest whole number that a browser or a spreadsheet holds exactly

# Each purpose has its own stream, so giving a start does not change the steps' numbers.
FOR_STEPS, FOR_START, FOR_SEEDS = range(3)

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)


def new_stream() -> np.ndarray:
    return np.zeros(1, np.uint64)


def checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(MAX_SEED + 1)
    return require_count("seed", seed, at_least=0, at_most=MAX_SEED)


@inline
def random_bits(stream: np.ndarray) -> np.uint64:
    stream[0] += _INCREMENT
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def seed_stream(stream: np.ndarray, seed: int, purpose: int) -> None:
    stream[0] = 4 * seed + purpose
    stream[0] = random_bits(stream)  # scrambled, so that nearby seeds share nothing


@inline
def uniform(stream: np.ndarray) -> float:
    """Uniform on [0, 1)."""
    return float(np.int64(random_bits(stream) >> np.uint64(11))) * 2.0**-53


@inline
def below(stream: np.ndarray, count: int) -> int:
    """A whole number from 0 to count - 1, for counts up to a million."""
    return (int(np.int64(random_bits(stream) >> np.uint64(21))) * count) >> 43


_TAIL = 3.654152885361009  # where a 256-layer ziggurat hands over to the bell curve's tail


def _ziggurat_edges() -> np.ndarray:
    """Half-widths of 256 stacked layers of equal area that cover the bell curve."""
    height = math.exp(-(_TAIL**2) / 2)
    area = _TAIL * height + math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    edges = [area / height, _TAIL]
    while len(edges) < 256:
        height += area / edges[-1]
        edges.append(math.sqrt(-2 * math.log(height)))
    return np.array([*edges, 0.0])


_EDGES = _ziggurat_edges()
_HEIGHTS = np.exp(-(_EDGES**2) / 2)


@inline
def normal(stream: np.ndarray) -> float:
    """A standard normal number, by Marsaglia and Tsang's ziggurat."""
    while True:
        x, layer, under_curve = _point_in_layer(stream)
        if under_curve:  # 99% of draws end here
            return x
        if layer == 0:
            return math.copysign(_normal_tail(stream), x)
        height = _HEIGHTS[layer] + uniform(stream) * (_HEIGHTS[layer + 1] - _HEIGHTS[layer])
        if height < math.exp(-x * x / 2):
            return x


@inline
def normal_from_each(streams: np.ndarray, numbers: np.ndarray, count: int) -> None:
    """`normal` from each of the first `count` rows of streams, with the usual case on vectors."""
    for i in range(count):
        x, _, under_curve = _point_in_layer(streams[i])
        numbers[i] = x if under_curve else math.nan
    for i in range(count):
        if math.isnan(numbers[i]):
            streams[i, 0] -= _INCREMENT  # to make the same draw again, and this time finish it
            numbers[i] = normal(streams[i])


@inline
def _point_in_layer(stream: np.ndarray) -> tuple[float, int, bool]:
    """A random x, its layer, and whether the layer is wholly under the curve there."""
    bits = np.int64(random_bits(stream))
    layer = int(bits & 255)
    x = (bits >> 11) * 2.0**-52 * _EDGES[layer]
    return x, layer, abs(x) < _EDGES[layer + 1]


@inline
def _normal_tail(stream: np.ndarray) -> float:
    while True:
        excess = -math.log(1 - uniform(stream)) / _TAIL
        if -2 * math.log(1 - uniform(stream)) > excess * excess:
            return _TAIL + excess


@inline
def shuffle(stream: np.ndarray, values: np.ndarray) -> None:
    """Put the values in a random order, by Fisher and Yates's method."""
    for place in range(len(values)):
        other = below(stream, place + 1)
        values[place], values[other] = values[other], values[place]


@inline
def random_permutation(stream: np.ndarray, values: np.ndarray) -> None:
    """Fill `values` with the numbers from 0, in a random order."""
    for place in range(len(values)):
        values[place] = place
    shuffle(stream, values)


def seeds_from(seed: int, count: int) -> np.ndarray:
    """Seeds for independent runs. Asking for more leaves the first ones as they were."""
    seeds = np.empty(count, np.int64)
    _fill_seeds(seeds, new_stream(), seed)
    return seeds


@kernel
def _fill_seeds(seeds: np.ndarray, stream: np.ndarray, seed: int) -> None:
    seed_stream(stream, seed, FOR_SEEDS)
    for run in range(len(seeds)):
        seeds[run] = random_bits(stream) >> np.uint64(11)
