"""Anneal Lab. Run `streamlit run app.py`, or install it and run `anneal-lab`."""

import streamlit as st

from sa_ui.server import routes, startup


def main() -> None:
    from sa_ui import frame  # it imports the engine, and the server starts without waiting for that

    frame.run_app()


app = st.App(main, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=startup.lifespan)
