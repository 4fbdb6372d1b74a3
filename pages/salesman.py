"""The same algorithm on the travelling salesman."""

from functools import partial

from sa_ui import stage
from sa_ui.controls import panels
from sa_ui.controls.widgets import control, folded
from sa_ui.state import session

session.open_page("salesman")

with panels.controls_area():
    panels.problem_picker()
    control(*panels.ESSENTIALS)
    panels.seed_row()
    panels.presets()
    folded("Map and optimum", partial(control, "cities_seed", "optimum", "code"))
    panels.run_options()

stage.show(on_click=stage.click_picture)
