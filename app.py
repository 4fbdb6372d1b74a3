"""Anneal Lab. Run `streamlit run app.py`, or install it and run `anneal-lab`."""

import streamlit as st

from sa_ui import frame
from sa_ui.server import routes


def main() -> None:
    frame.run_app()


app = st.App(main, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=routes.lifespan)
