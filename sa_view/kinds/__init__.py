"""The kinds of problem. Everything else asks a kind's entry, and never asks which kind it is."""

from sa_view.kinds.fits.kind import Fits
from sa_view.kinds.landscapes.kind import Landscapes
from sa_view.kinds.queens.kind import QueensKind
from sa_view.kinds.rosters.kind import Rosters
from sa_view.kinds.spins.kind import SpinsKind
from sa_view.kinds.tours.kind import Tours

BUILT_IN_KINDS = (Landscapes(), Tours(), SpinsKind(), QueensKind(), Rosters(), Fits())
