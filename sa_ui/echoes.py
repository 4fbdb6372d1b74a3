"""Tells what a viewer entered from what their browser only repeats.

Every message from a browser holds its link and the value of every widget, and Streamlit takes any
difference for an entry. But until our last answer has arrived, the browser repeats values that we
have since replaced, and those of widgets that have gone. So each answer puts a number in a
hidden box, and the number that comes back says whether the browser has caught up.
"""

from collections import deque
from typing import Any

import streamlit as st

_RECEIPT = "receipt"


class Echoes:
    def __init__(self) -> None:
        self.held: dict[str, Any] = {}
        self._replaced: deque[tuple[str, Any]] = deque(maxlen=500)  # since the browser caught up
        self._changes = 0

    def note_sent(self, key: str, value: Any) -> None:
        self._forget_if_caught_up()
        if key in self.held and self.held[key] != value:
            self._replaced.append((key, self.held[key]))
            self._changes += 1
        self.held[key] = value

    def take(self, key: str, value: Any) -> bool:
        """Whether a value from the browser is news. The same one is news only once."""
        self._forget_if_caught_up()
        if (key, value) in self._replaced or (key, value) in self.held.items():
            return False
        self.held[key] = value
        return True

    def ask_for_receipt(self) -> None:
        """Call it once the widgets and the link have been sent."""
        st.session_state[_RECEIPT] = str(self._changes)
        st.text_input("Receipt", key=_RECEIPT)

    def _forget_if_caught_up(self) -> None:
        if st.session_state.get(_RECEIPT) == str(self._changes):
            self._replaced.clear()
