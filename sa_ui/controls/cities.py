from sa_ui.controls.panels import problem_picker as city_picker  # noqa: F401
