"""What surrounds every page: styles, navigation and the wait on the very first start."""

from pathlib import Path

import streamlit as st

from sa_ui.server import scheduler, startup
from sa_ui.state import session
from sa_ui.state.waiting import saying_if_compiling, viewer
from sa_view.player.files import LOGO

_HERE = Path(__file__).parent
_STYLE = "".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.glob("*.css")))
_WORDMARK = LOGO.replace("0 0 32 32", "0 0 150 32").replace(
    "</svg>",
    '<text x="39" y="23" font-family="sans-serif" font-size="19" font-weight="600" '
    'fill="#3583c2">Anneal Lab</text></svg>',
)
TITLES = {
    "playground": "Playground",
    "sampling": "Why it is MCMC",
    "compare": "Compare",
    "salesman": "Salesman",
    "problems": "More problems",
    "lessons": "Lessons",
}


def page_file(name: str) -> str:
    return f"pages/{name}.py"


@scheduler.one_at_a_time()
def run_app() -> None:
    st.set_page_config(page_icon=LOGO, layout="wide")
    pages = [
        st.Page(page_file(name), title=title, url_path=name, default=name == "playground")
        for name, title in TITLES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Anneal Lab")
    st.logo(_WORDMARK, icon_image=LOGO)
    st.html(f"<style>{_STYLE}</style>")
    if not startup.engine_ready.is_set():
        with st.spinner(
            "Getting the engine ready. The first start compiles it, which takes a while."
        ):
            startup.engine_ready.wait()
    _rerun_on_reconnecting()
    state = session.current()
    state.shown = state.waiting = None
    with saying_if_compiling():
        page.run()
    if not (state.shown or state.waiting):  # the viewer has moved to a page that runs nothing
        viewer().release()


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnecting() -> None:
    """Only a page with a timer reruns by itself, and a restarted server must see it run once.

    Otherwise the viewer's next change would be that first run, and would lose to their link.
    """
