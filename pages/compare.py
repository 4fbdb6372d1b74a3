"""Which settings really work: races, many runs and a parameter map."""

from functools import partial

from sa_ui import stage
from sa_ui.controls import comparing, panels
from sa_ui.controls.cities import city_picker
from sa_ui.controls.results import choose_cell, show_results
from sa_ui.controls.widgets import control, folded, switch
from sa_ui.state import session

settings = session.open_page("compare")

with panels.controls_area():
    switch("problem")
    if settings.problem == "cities":
        city_picker()
    else:
        panels.landscape_picker()
    if settings.experiment == "map":
        comparing.map_controls()
    else:
        comparing.method_controls()
    control("equal", "scipy")
    panels.seed_row()
    if settings.experiment != "race":
        folded("What counts as success", comparing.success_controls)
    if settings.problem == "cities":
        folded("Map and optimum", partial(control, "cities_seed", "optimum"))
    else:
        folded("Dimensions, start and formula", panels.problem_options)

switch("experiment")
stage.show(on_click=choose_cell, below=show_results)
