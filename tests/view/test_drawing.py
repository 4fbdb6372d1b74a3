"""Every layer and mark reaches the exported pictures, where and as it should."""

import io
import typing
from dataclasses import dataclass, replace

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from sa_view.exports.drawing import COLOURS, draw_layer
from sa_view.exports.marks import MovingMarks, only_for_stepping
from sa_view.exports.pictures import animated_gif, still_picture, thumbnail
from sa_view.player import scene as parts

UNIT = parts.Axis("", 0, 1, ticks={})
XS, YS = np.array([0.2, 0.8, 0.8, 0.2]), np.array([0.2, 0.2, 0.8, 0.8])
FRAMES = {
    "step": np.arange(3),
    "time": np.arange(3.0),
    "temperature": np.array([10, 10, 0.01]),
    "x": XS[:3],
    "y": YS[:3],
    "rise": np.array([0, 0.5, 0.5]),
    "threshold": np.array([0, 0.5, 0.5]),
    "accepted": np.array([True, True, False]),
    "count": np.array([0, 1, 4]),
    "xs": np.array([XS, XS, XS / 2]),
    "order": np.array([[0, 1, 2, 3], [0, 1, 2, 3], [0, 2, 1, 3]]),
    "cells": np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 0]]),
    "heights": parts.Curve.levels(np.array([XS[:2], XS[:2], XS[2:]]), UNIT),
    "glow": np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 255, 0, 0]]),
}
CELLS = parts.Cells("cells", (2, 2), ("paper", "heat"), heat="temperature")
MARKS = [
    parts.Dot("x", "y"),
    parts.Trail("x", "y", 0),
    parts.Cloud("xs", "xs"),
    parts.Pile(XS, YS, "count"),
    parts.Profile(np.linspace(0.1, 0.9, 4), "xs"),
    parts.Glow("glow"),
    parts.Route(XS, YS, "order"),
    CELLS,
    parts.Segments("xs", boxes=True, proposal=False),
    parts.Curve(XS[:2], "heights"),
    parts.Walls("cells", (2, 2), np.zeros(8, np.uint8), colour="ink"),
    parts.Network(XS, YS, np.array([0, 1, 1, 2]), "cells"),
    parts.Rule(),
    parts.Spread("x", 1, heat="temperature"),
    parts.Names(XS, YS, tuple("abcd")),
]
GRID = (np.linspace(0, 1, 4), np.linspace(0, 1, 4), np.outer(XS, YS), np.outer(XS, YS))
LAYERS = [
    parts.Line(XS, YS),
    parts.Line(XS, YS, stairs=True, heat=YS),
    parts.Band(XS[:2], YS[:2], YS[2:]),
    parts.Band(XS[:2], YS[:2], YS[2:], heat=XS[:2]),
    parts.Points(XS, YS, heat=YS),
    parts.Bars(XS, YS, 0.1, heat=1.0),
    parts.Label(0.5, 0.5, "a"),
    parts.Arrows(XS, YS, YS[::-1], XS, np.full(4, 3)),
    *(parts.Field(*GRID, style=s, colour="terrain") for s in ("relief", "contour", "cells")),
]


def scene_of(layers=(), marks=()):
    chart = parts.Chart("only", "", UNIT, UNIT, layers, marks)
    return parts.Scene((chart,), ("only",), "", frames=FRAMES)


def pixels(item, row=2):
    """A small picture of one item, with the chart filling it."""
    figure, file = Figure((1, 1), 100), io.BytesIO()
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    if isinstance(item, parts.Layer):
        draw_layer(axes, item, parts.Heat())
    else:
        scene = scene_of(marks=(item,))
        for update in MovingMarks(axes, scene.charts[0], scene).updaters():
            update(row)
    figure.savefig(file, format="png")
    return np.asarray(Image.open(file).convert("RGB")) / 255


def test_these_examples_leave_no_kind_out():
    stepping = {parts.Reach, parts.Edges, parts.Attempts}
    assert set(map(type, MARKS)) | stepping == set(typing.get_args(parts.Mark))
    assert set(map(type, LAYERS)) == set(typing.get_args(parts.Layer))
    assert not any(map(only_for_stepping, MARKS))


@pytest.mark.parametrize("item", MARKS + LAYERS, ids=lambda item: type(item).__name__)
def test_each_is_drawn_and_each_mark_moves(item):
    last = pixels(item)
    assert last.min() < 0.9
    if isinstance(item, parts.Mark) and not isinstance(item, parts.Names):
        assert (last != pixels(item, row=1)).any()


def test_marks_lie_in_their_place_in_the_colour_of_their_temperature():
    cold, hot = (to_rgb(COLOURS["heat"][end][1]) for end in (0, -1))
    dot = parts.Dot("x", "y", heat="temperature")
    np.testing.assert_allclose(pixels(dot, row=1)[80, 80], hot, atol=0.01)
    np.testing.assert_allclose(pixels(dot, row=2)[20, 80], cold, atol=0.01)
    corners = pixels(CELLS)[25::50, 25::50].reshape(4, 3)
    np.testing.assert_allclose(corners, [(1, 1, 1), cold, (1, 1, 1), (1, 1, 1)], atol=0.01)
    shares = parts.Heat(0.1, 10).shares(np.array([0, 0.1, 1, 10, np.inf]))
    np.testing.assert_allclose(shares, [0, 0, 0.5, 1, 1])


def test_the_still_the_gif_and_the_thumbnail_show_the_marks():
    def coloured(picture):
        rgb = np.asarray(picture.convert("RGB"), int)
        return (rgb[..., 2] - rgb[..., 0] > 100).mean()  # the blue of a cold cell

    scene = scene_of(marks=(CELLS,))
    for data in (still_picture(scene, "", "png"), thumbnail(scene, 60, 40)):
        assert coloured(Image.open(io.BytesIO(data))) == pytest.approx(0.23, abs=0.04)
    gif = Image.open(io.BytesIO(animated_gif(scene, "")))
    assert coloured(gif) == 0
    gif.seek(gif.n_frames - 1)
    assert coloured(gif) == pytest.approx(0.23, abs=0.04)


def test_an_unknown_layer_or_mark_is_refused():
    @dataclass(frozen=True)
    class Spiral(parts.Item):
        pass

    for place in ("layers", "marks"):
        with pytest.raises(TypeError, match="Spiral"):
            scene_of(**{place: (Spiral(),)})
    with pytest.raises(TypeError, match="Spiral"):
        draw_layer(Figure().add_subplot(), Spiral(), parts.Heat())


@pytest.mark.filterwarnings("error:Glyph")
def test_a_title_finds_a_font_for_letters_that_the_usual_one_lacks():
    # Matplotlib's STIX fonts have this hiragana and DejaVu Sans does not, on any machine.
    assert still_picture(scene_of(), "Köln Αθήνα の", "png")


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(
    "holder",
    [
        {"y": UNIT._replace(ticks={0.5: "の"})},  # as a roster names its nurses
        {"layers": (parts.Label(0.5, 0.5, "の"),)},
        {"marks": (replace(CELLS, texts=("の", "")),)},
    ],
)
def test_so_does_any_text_in_a_chart(holder):
    scene = scene_of()
    assert still_picture(
        replace(scene, charts=(replace(scene.charts[0], **holder),)), "", "png", 50
    )
