"""The same algorithm on the travelling salesman."""

from sa_ui import stage
from sa_ui.controls import panels
from sa_ui.state import session

session.open_page("salesman")

with panels.controls_area():
    panels.single_run_controls()

stage.show(on_click=stage.click_picture, inviting=True)
