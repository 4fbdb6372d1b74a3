"""Pick a landscape, slide the schedule, watch it anneal."""

from sa_ui import stage
from sa_ui.controls import panels
from sa_ui.controls.widgets import control, folded
from sa_ui.state import session

settings = session.open_page("playground")


def picture_options() -> None:
    if settings.suggested["dim"] == 2:
        control("surface")
    control("across", "up", "code")


with panels.controls_area():
    panels.problem_picker()
    control(*panels.ESSENTIALS)
    panels.seed_row()
    panels.presets()
    folded("Dimensions, start and formula", panels.problem_options)
    panels.run_options()
    folded("Picture", picture_options)

stage.show(on_click=stage.click_picture)
