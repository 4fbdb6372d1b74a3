from sa_view.settings.catalogue import SETTINGS, reshapes_problem

RESHAPING = set(filter(reshapes_problem, SETTINGS))
