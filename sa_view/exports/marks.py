"""A scene's moving marks in Matplotlib."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.patheffects import withStroke
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from sa_view.exports.drawing import COLOURS, DASHES, POINTS_PER_PIXEL, dots, heat_colours, joined
from sa_view.player import scene as parts

Updater = Callable[[int], Artist]  # moves one artist to a frame, and returns it
_HALO = [withStroke(linewidth=2, foreground="white")]


def only_for_stepping(mark: parts.Mark) -> bool:
    """Whether a mark explains one proposal, which a picture does not stop for."""
    if isinstance(mark, parts.Segments | parts.Curve):
        return mark.proposal
    if isinstance(mark, parts.Reach):
        return not mark.shape  # a learned shape is part of the story
    return isinstance(mark, parts.Edges | parts.Attempts)


def updater(artist: Artist, **properties: Callable[[int], Any]) -> Updater:
    """Each property is a function from a frame's row to its value there."""

    def update(row: int) -> Artist:
        artist.set(**{name: value_at(row) for name, value_at in properties.items()})
        return artist

    return update


def _box(x: float, y: float, to_x: float, to_y: float) -> list[tuple[float, float]]:
    return [(x, y), (to_x, y), (to_x, to_y), (x, to_y), (x, y)]


def _outline(mark: parts.Reach, frames: parts.Columns, row: int) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 41)
    ellipse = frames[mark.shape][row].reshape(2, 2) @ [np.cos(angles), np.sin(angles)]
    return ellipse.T * mark.widths + (frames[mark.x][row], frames[mark.y][row])


def _chance(rises: np.ndarray, temperature: float) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.where(rises <= 0, 1, np.exp(-rises / temperature))


class MovingMarks:
    """Draws the marks of one chart. Make it once the figure is laid out, so text can be fitted."""

    def __init__(self, axes: Axes, chart: parts.Chart, scene: parts.Scene) -> None:
        self.axes, self.chart, self.frames, self.heat = axes, chart, scene.frames, scene.heat

    def updaters(self) -> list[Updater]:
        marks = [mark for mark in self.chart.marks if not only_for_stepping(mark)]
        curtain = [self._curtain()] if self.chart.reveal else []
        return curtain + [update for mark in marks for update in self._mark(mark)]

    def _colours(self, mark: parts.Item, rows: Any) -> Any:
        if not isinstance(mark.heat, str):
            return COLOURS[mark.colour]
        return heat_colours(self.heat, self.frames[mark.heat][rows])

    def _dots(self, symbol: str, size: float, colour: str = "ink", **style: Any) -> Collection:
        return dots(self.axes, [], [], symbol, size, COLOURS[colour], zorder=4, **style)

    def _lines(self, width: float, dash: str = "solid", **style: Any) -> Collection:
        style |= {"lw": width * POINTS_PER_PIXEL, "ls": DASHES[dash], "zorder": 3}
        return self.axes.add_collection(LineCollection([], **style), autolim=False)

    def _shapes(self, **style: Any) -> Collection:
        return self.axes.add_collection(PolyCollection([], lw=0, **style), autolim=False)

    def _image(self, shape: tuple[int, ...], **style: Any) -> Artist:
        extent = (self.chart.x.low, self.chart.x.high, self.chart.y.low, self.chart.y.high)
        blank = np.zeros((*shape, 4))
        return self.axes.imshow(blank, extent=extent, aspect=self.axes.get_aspect(), **style)

    def _curtain(self) -> Updater:
        x, y, positions = self.chart.x, self.chart.y, self.frames[self.chart.reveal]
        sheet = self._shapes(color="white", alpha=0.75 if self.chart.planned else 1, zorder=2.5)
        return updater(
            sheet, verts=lambda row: [_box(max(positions[row], x.low), y.low, x.high, y.high)]
        )

    def _mark(self, mark: parts.Mark) -> list[Updater]:
        frames, colour = self.frames, partial(self._colours, mark)

        def points(artist: Artist, place: Callable[[int], tuple[Any, Any]]) -> list[Updater]:
            is_open = getattr(mark, "symbol", "") in ("ring", "target")
            paint = {"edgecolor" if is_open else "facecolor": colour}
            return [updater(artist, offsets=lambda row: np.column_stack(place(row)), **paint)]

        def lines(artist: Artist, paths: Callable[[int], Any]) -> list[Updater]:
            return [updater(artist, segments=paths, color=colour)]

        match mark:
            case parts.Dot():
                halo: dict[str, Any] = (
                    {} if mark.symbol == "cross" else {"edgecolors": "white", "linewidths": 1}
                )
                dot = self._dots(mark.symbol, mark.size, clip_on=False, **halo)
                return points(dot, lambda row: (frames[mark.x][row], frames[mark.y][row]))
            case parts.Cloud():
                cloud = self._dots("circle", mark.size, alpha=0.6)
                return points(cloud, lambda row: (frames[mark.x][row], frames[mark.y][row]))
            case parts.Pile():
                counts, pile = frames[mark.count], self._dots("square", 2.4, alpha=0.45)
                return points(pile, lambda row: (mark.x[: counts[row]], mark.y[: counts[row]]))
            case parts.Profile():
                x, each = mark.x, 2 if mark.bars else 1
                if mark.bars:
                    x = (x[:, None] + np.array([-0.5, 0.5]) * (x[1] - x[0])).ravel()
                return lines(
                    self._lines(2, mark.dash),
                    lambda row: [np.column_stack([x, frames[mark.heights][row].repeat(each)])],
                )
            case parts.Curve():
                levels, up = frames[mark.heights], self.chart.y
                return lines(
                    self._lines(mark.width, mark.dash),
                    lambda row: [np.column_stack([mark.x, mark.values(levels[row], up)])],
                )
            case parts.Route():
                places, orders = np.column_stack([mark.x, mark.y]), frames[mark.order]
                route = self._lines(mark.width, joinstyle="round")
                return lines(route, lambda row: [places[np.append(orders[row], orders[row][0])]])
            case parts.Segments():
                ends = frames[mark.ends].reshape(len(frames[mark.ends]), -1, 4)
                return lines(
                    self._lines(mark.width, mark.dash),
                    lambda row: [_box(*e) if mark.boxes else e.reshape(2, 2) for e in ends[row]],
                )
            case parts.Reach():
                outline = self._lines(
                    1.8, path_effects=[withStroke(linewidth=3.2, foreground="white")]
                )
                return lines(outline, lambda row: [_outline(mark, frames, row)])
            case parts.Trail():
                return [self._trail(mark)]
            case parts.Glow():
                return [self._glow(mark)]
            case parts.Cells():
                return self._cells(mark)
            case parts.Walls():
                return lines(*self._walls(mark))
            case parts.Network():
                return self._network(mark)
            case parts.Names():
                return self._names(mark)
            case parts.Rule():
                return self._rule(mark)
            case parts.Spread():
                return [self._spread(mark)]
        raise TypeError(f"A picture cannot draw the mark {type(mark).__name__}.")

    def _trail(self, mark: parts.Trail) -> Updater:
        segments = joined(self.frames[mark.x], self.frames[mark.y])
        moves = np.flatnonzero((segments[:, 0] != segments[:, 1]).any(axis=1))
        trail = self._lines(1.3, capstyle="round")

        def update(row: int) -> Artist:
            shown = moves[(moves < row) & (moves >= row - (mark.length or row))]
            colours = np.resize(to_rgba_array(self._colours(mark, shown + 1)), (len(shown), 4))
            recent = 1 - (row - 1 - shown) / (mark.length or 150)
            colours[:, 3] = np.maximum(recent, 0 if mark.length else mark.opacity)
            trail.set(segments=segments[shown], color=colours)
            return trail

        return update

    def _glow(self, mark: parts.Glow) -> Updater:
        opacities = self.frames[mark.opacities]
        side = round(opacities.shape[1] ** 0.5)
        colour = np.full((side, side, 3), to_rgb(COLOURS[mark.colour]))
        return updater(
            self._image((side, side), origin="lower"),
            data=lambda row: np.dstack([colour, opacities[row].reshape(side, side).T / 255]),
        )

    def _cells(self, mark: parts.Cells) -> list[Updater]:
        values, (rows, columns) = self.frames[mark.values], mark.shape

        def colour(role: str, row: int) -> Any:
            if role == "tint":
                return 1 - parts.TINT * (1 - np.array(to_rgb(self._colours(mark, row))))
            return self._colours(mark, row) if role == "heat" else COLOURS[role]

        def picture(row: int) -> np.ndarray:
            fills = to_rgba_array([colour(role, row) for role in mark.colours])
            return fills[values[row].astype(int)].reshape(rows, columns, 4)

        updaters = [updater(self._image(mark.shape, interpolation="nearest"), data=picture)]
        area = self.axes.get_window_extent()
        side = min(area.width / columns, area.height / rows) * 72 / self.axes.figure.dpi
        if not mark.texts or side < 7:
            return updaters
        inks = mark.inks or ("ink",) * len(mark.texts)
        down, across = np.indices(mark.shape).reshape(2, -1)
        places = np.column_stack([(across + 0.5) / columns, 1 - (down + 0.5) / rows])

        def stamps(value: int) -> Updater:
            """One outline, stamped on every cell with this value. A text each is far slower."""
            letters = TextPath((0, 0), mark.texts[value], size=0.55 * side)
            middle = letters.get_extents().get_points().mean(axis=0)
            centred = letters.transformed(Affine2D().translate(*-middle))
            stamped = PathCollection([centred], [1], transform=Affine2D(), linewidths=0, zorder=3,
                                     offset_transform=self.axes.transAxes)  # fmt: skip
            return updater(
                self.axes.add_collection(stamped, autolim=False),
                offsets=lambda row: places[values[row] == value],
                facecolor=lambda row: colour(inks[value], row),
                visible=lambda row: value in values[row],  # with no offsets, it would draw one
            )

        return updaters + [stamps(value) for value, text in enumerate(mark.texts) if text.strip()]

    def _walls(self, mark: parts.Walls) -> tuple[Artist, Callable[[int], list[np.ndarray]]]:
        values, cell = self.frames[mark.values], self.axes.get_window_extent().width / mark.shape[1]
        down, across = np.indices(mark.shape).reshape(2, -1)
        corners = np.column_stack([across + 0.5, -0.5 - down])[:, None]
        # One path for them all, which NaN breaks into pieces, is far quicker than one each.
        borders = np.vstack([corners + np.array([(0, 0), end, (np.nan, np.nan)])
                             for end in ((0, 1), (-1, 0))])  # fmt: skip

        def path(row: int) -> list[np.ndarray]:
            cells = values[row].reshape(mark.shape)
            differ = np.append(cells != np.roll(cells, -1, 1), cells != np.roll(cells, -1, 0))
            return [borders[differ != mark.opposed].reshape(-1, 2)]

        return self._lines(min(cell / 12, 2.5), capstyle="projecting"), path

    def _network(self, mark: parts.Network) -> list[Updater]:
        sides, edges = self.frames[mark.sides], mark.edges.reshape(-1, 2)
        points, fills = np.column_stack([mark.x, mark.y]), np.array(["white", COLOURS["ink"]])
        room = self.axes.get_window_extent().width / np.sqrt(len(points))
        width = float(np.clip(min(room / 40, 3 * room / len(edges)), 0.6, 2.5))

        def where(cut: bool) -> Callable[[int], np.ndarray]:
            return lambda row: points[edges[np.not_equal(*sides[row][edges].T) == cut]]

        nodes = self._dots("circle", np.clip(room / 8, 3, 12), edgecolors=COLOURS["ink"],
                           linewidths=width / 3)  # fmt: skip
        nodes.set_offsets(points)
        uncut = self._lines(width / 2, color=COLOURS["muted"], alpha=0.35)
        return [
            updater(uncut, segments=where(False)),
            updater(self._lines(width), segments=where(True), color=partial(self._colours, mark)),
            updater(nodes, facecolor=lambda row: fills[sides[row].astype(int)]),
        ]

    def _names(self, mark: parts.Names) -> list[Updater]:
        """Each goes on the first side of its point where it covers no other name or point."""
        area, placed = self.axes.get_window_extent(), []
        pixels = self.axes.transData.transform(np.column_stack([mark.x, mark.y]))
        taken = [Bbox([pixel - 3, pixel + 3]) for pixel in pixels]
        sides = ((5, 0, "left"), (-5, 0, "right"), (0, 8, "center"), (0, -8, "center"))
        for text, x, y in zip(mark.texts, mark.x, mark.y, strict=True):
            name = self.axes.annotate(text, (x, y), (0, 0), textcoords="offset points", va="center",
                                      size=7, path_effects=_HALO, zorder=5)  # fmt: skip
            for right, up, align in sides:
                name.set(position=(right, up), ha=align)
                box = name.get_window_extent()
                if area.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                    taken.append(box)
                    placed.append(name)
                    break
            else:
                name.remove()
        for name in placed:
            name.set_visible(len(placed) >= 0.75 * len(mark.texts))
        return [updater(name) for name in placed]

    def _rule(self, mark: parts.Rule) -> list[Updater]:
        rises, draws, accepted, temperatures = (
            self.frames[name] for name in ("rise", "threshold", "accepted", "temperature")
        )
        low, high = self.chart.x.low, self.chart.x.high
        x = np.append(low, high * np.linspace(0, 1, 49) ** 3)

        def curve(row: int) -> np.ndarray:
            return np.column_stack([x, _chance(x, temperatures[row])])

        def colour(row: int) -> Any:
            return heat_colours(self.heat, temperatures[row])

        def proposals(row: int, verdict: bool) -> np.ndarray:
            rows = np.arange(max(row - mark.length, 0), row) + 1
            under = draws[rows] < _chance(rises[rows], temperatures[row])
            rows = rows[(accepted[rows] == verdict) & (under == verdict) & (rises[rows] < high)]
            return np.column_stack([rises[rows].clip(2 * low), draws[rows]])

        def ground(row: int) -> list[np.ndarray]:
            return [np.vstack([curve(row), [(high, 0), (low, 0)]])]

        self._lines(1.3, "dash").set(segments=[curve(0)], color=colour(0))
        stays = self._dots("cross", 3.6, "rejected", alpha=0.6)
        moves = self._dots("circle", 4.6)
        return [
            updater(self._shapes(alpha=0.13), verts=ground, facecolor=colour),
            updater(self._lines(2.4), segments=lambda row: [curve(row)], color=colour),
            updater(stays, offsets=lambda row: proposals(row, False)),
            updater(moves, offsets=lambda row: proposals(row, True), facecolor=colour),
        ]

    def _spread(self, mark: parts.Spread) -> Updater:
        values, edges = self.frames[mark.values], np.linspace(0, 1, mark.bins + 1)

        def bars(side: int, first: int, last: int) -> list[Any]:
            chosen = values[max(first, 1) : last + 1]
            shares = np.histogram(chosen, edges)[0] / max(len(chosen), 1)
            return [
                _box(0, bottom + 0.005, side * share, top - 0.005)
                for bottom, top, share in zip(edges, edges[1:], shares, strict=False)
            ]

        def both(row: int) -> list[Any]:
            return bars(-1, 1, min(mark.first, row)) + bars(1, row - mark.length + 1, row)

        return updater(
            self._shapes(),
            verts=both,
            facecolor=lambda row: self._colours(mark, np.repeat([0, row], mark.bins)),
        )
