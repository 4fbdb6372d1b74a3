from sa_view.kinds.tours.picture import city_map, route  # noqa: F401
