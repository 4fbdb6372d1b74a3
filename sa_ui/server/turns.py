from sa_ui.server.scheduler import one_at_a_time as my_turn  # noqa: F401
