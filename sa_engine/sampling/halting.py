"""Long work that another thread can stop."""

from sa_engine.core.halt import require_not_halted as stop_if_halted

__all__ = ["stop_if_halted"]
