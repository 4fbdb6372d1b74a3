"""Choosing cities: generated, clicked, pasted or uploaded."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from sa_engine.core.errors import InputError
from sa_engine.tours.files import parse_cities
from sa_ui.controls.widgets import action, attempt, control
from sa_ui.state import session
from sa_view.settings.catalogue import MAX_PLACED_CITIES
from sa_view.settings.problems import cities_of

_CLICK_REACH = 9  # pixels
_TRIANGLE = (20.0, 20.0, 80.0, 20.0, 50.0, 80.0)


def city_picker() -> None:
    cities = session.current().settings.cities
    with st.container():  # so that the sliders below keep their places
        control("cities", "count", "points")
        if cities == "placed":
            action("Start again from three", lambda: {"points": _TRIANGLE})
        if cities == "file":
            _file_boxes()


def _file_boxes() -> None:
    def uploaded() -> dict[str, Any]:
        if (file := st.session_state["upload"]) is None:
            return {}
        cities = parse_cities(file.getvalue(), PurePath(file.name).stem)
        st.session_state["pasted"] = ""  # or it would show other cities than the picture does
        return {"file": cities}

    def pasted() -> dict[str, Any]:
        return {"file": parse_cities(st.session_state["pasted"])}

    def load(read: Callable[[], dict[str, Any]]) -> None:
        if session.current().settings.cities == "file":  # a box that has just gone can still report
            attempt(read)

    st.file_uploader("A TSPLIB file or a table", key="upload", on_change=load, args=(uploaded,))
    st.text_area("Or paste them", key="pasted", on_change=load, args=(pasted,),
                 placeholder="name, x, y\nOslo, 10.7, 59.9")  # fmt: skip
    st.caption("The link does not carry your file.")


def place_or_remove(chart: str, x: float, y: float, x_per_pixel: float, y_per_pixel: float) -> None:
    def changes() -> dict[str, Any]:
        points = cities_of(session.current().settings).points
        pixels = np.hypot(*((points - (x, y)) / (x_per_pixel, y_per_pixel)).T)
        if pixels.min() <= _CLICK_REACH and len(points) > 1:
            points = np.delete(points, pixels.argmin(), axis=0)
        else:
            points = np.vstack([points, (x, y)])
        if len(points) > MAX_PLACED_CITIES:
            raise InputError(
                f"Clicking works up to {MAX_PLACED_CITIES} cities, which a link can hold."
            )
        return {"cities": "placed", "points": tuple(points.round(1).ravel().tolist())}

    attempt(changes)
