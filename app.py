"""Anneal Lab. Run `streamlit run app.py`, or install it and run `anneal-lab`."""

import streamlit as st

from sa_ui import frame, server


def main() -> None:
    frame.run_app()


app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
