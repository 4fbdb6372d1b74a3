from sa_view.settings.types import rounded  # noqa: F401
