"""The player as a Streamlit component."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from sa_ui.frame import TITLES
from sa_ui.server.assets import ASSET_FOLDER
from sa_ui.state import session
from sa_view.player.packing import pack_message
from sa_view.player.scene import Columns
from sa_view.scenes.view import Packed
from sa_view.settings.links import Pause

_SUBPAGES = "|".join(name for name in TITLES if name != "playground")  # which is at the root

# This runs from a blob URL, so it finds the assets from the page's address, under any prefix.
_LOADER = f"""
const root = location.pathname.replace(/\\/({_SUBPAGES})?\\/?$/, "");
const loading = import(`${{location.origin}}${{root}}/{ASSET_FOLDER}/in-streamlit.js`);
export default function (component) {{
  loading.then((player) => player.update(component));
  return () => loading.then((player) => setTimeout(player.removeAbandoned, 1000));
}}
"""

_component = st.components.v2.component("anneal_player", js=_LOADER, isolate_styles=False)


def mount(
    key: str,
    scene: Packed,
    *,
    large: bool,
    pause: Pause | None = None,
    source: tuple[str, str] = ("", ""),
    window_at: Callable[[int], Columns | None] | None = None,
    on_click: Callable[..., None] | None = None,
) -> None:
    """Plays a scene on the page.

    Parameters
    ----------
    key : tells this player from any other on the page.
    large : whether it is being presented.
    pause : where to open, if it is not to play from the start.
    source : the scene's page and link, for following a slider while it is dragged.
    window_at : gives the exact steps round one that the player asks for.
    on_click : gets the chart's id, the point, and the size of a pixel along each axis.
    """

    def event(name: str) -> Any:
        return st.session_state.get(key, {}).get(name)

    def clicked() -> None:
        if on_click is not None and event("click"):
            on_click(*event("click"))
            st.rerun()  # the whole page, since the controls may have changed

    def view_switched() -> None:
        if event("view"):
            session.current().enter({"surface": event("view") == "3-D"})

    def window_wanted() -> None:
        st.session_state[f"{key}.window"] = event("window")

    wanted = st.session_state.pop(f"{key}.window", None)  # far quicker to read than `event`
    window = window_at(wanted) if window_at is not None and isinstance(wanted, int) else None
    page, link = source
    options = {"key": key, "sceneId": scene.id, "large": large}
    options["experiment"] = session.current().experiment
    options |= pause._asdict() if pause else {}
    message = pack_message(
        options | {"clickable": on_click is not None, "source": {"page": page, "link": link}},
        window,
    )
    _component(
        key=key,
        data=message + scene.data,
        on_window_change=window_wanted,
        on_click_change=clicked,
        on_view_change=view_switched,
    )
