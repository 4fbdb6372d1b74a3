"""The built-in landscapes, with thumbnails."""

import base64
import io
from functools import cache

import numpy as np
import streamlit as st
from PIL import Image, ImageColor

import sa_engine as sa
from sa_engine.landscapes.gallery import GALLERY
from sa_ui.state import session
from sa_view.kinds.landscapes.building import own_copy
from sa_view.player.palette import PALETTES
from sa_view.player.scales import shaded
from sa_view.words import number, point

_WIDTH, _HEIGHT = 300, 130


@cache
def _card(name: str) -> tuple[str, str]:
    """The thumbnail as HTML, and the description as Markdown."""
    entry, f = GALLERY[name], sa.landscape(name)
    x = np.linspace(*f.bounds[0], _WIDTH)
    if f.dim == 1:  # the ground under the curve
        heights = f.energies(x[:, None])
        skyline = 0.08 + 0.84 * (heights - heights.min()) / np.ptp(heights)
        shades = np.clip((np.linspace(1, 0, _HEIGHT)[:, None] - skyline) * _HEIGHT, 0.1, 1)
    else:
        y = np.linspace(*f.bounds[1], _WIDTH)[::-1]
        shades, _ = shaded(f.energies(np.stack(np.meshgrid(x, y), axis=-1)))
    stops, colours = zip(*PALETTES["light"]["terrain"], strict=True)
    channels = np.transpose([ImageColor.getrgb(colour) for colour in colours])
    pixels = np.stack([np.interp(shades, stops, channel) for channel in channels], axis=-1)
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "WEBP", quality=85)
    source = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"

    box = " × ".join(f"[{number(low)}, {number(high)}]" for low, high in dict.fromkeys(f.bounds))
    assert f.minimum is not None
    minima = " and ".join(map(point, f.minima))
    control = " :gray-badge[control: annealing gains nothing]" if entry.control else ""
    description = (
        f"**{entry.title}**{control}  \n{entry.teaches}\n\n${f.reading.latex}$\n\n"
        f":small[{f'{f.dim}-D' if entry.fixed else 'Any dimension'}, on {box}. "
        f"Minimum {number(round(f.minimum, 6), 5)} at {minima}.]"
    )
    return f'<img src="{source}" alt="" class="al-thumbnail">', description


@st.dialog("Gallery", width="large")
def gallery_dialog() -> None:
    names = list(GALLERY)
    for first in range(0, len(names), 3):
        for name, column in zip(names[first : first + 3], st.columns(3), strict=False):
            card = column.container(border=True, height="stretch", gap="xsmall", key=f"card-{name}")
            thumbnail, description = _card(name)
            card.html(thumbnail)
            card.markdown(description)
            row = card.container(horizontal=True, height="stretch", vertical_alignment="bottom")
            if row.button("Open", key=f"open-{name}", type="primary"):
                session.change(landscape=name)
                st.rerun()
            if row.button("Edit this formula", key=f"edit-{name}"):
                session.change(landscape=name)
                session.change(**own_copy(session.current().settings))
                st.rerun()
