"""Which settings really work: races, many runs and a parameter map."""

from sa_ui import stage
from sa_ui.controls import comparing, panels
from sa_ui.controls.results import choose_cell, show_results
from sa_ui.controls.widgets import control, folded
from sa_ui.state import session

settings = session.open_page("compare")

with panels.controls_area():
    control("problem")
    panels.problem_picker()
    if settings.experiment == "map":
        comparing.map_controls()
    else:
        comparing.method_controls()
    control("equal", "scipy", "local_search")
    panels.seed_row()
    if settings.experiment != "race":
        folded("What counts as success", comparing.success_controls)
    folded("Stop rules", comparing.stop_controls)
    panels.problem_fold()

comparing.experiment_switch()
stage.show(on_click=choose_cell, below=show_results)
