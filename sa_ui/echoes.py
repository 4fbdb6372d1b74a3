"""Tells what a viewer entered from what their browser only repeats.

Every message from a browser holds its link and the value of every widget, and Streamlit takes any
difference for an entry. But until our last answer has arrived, the browser repeats values that we
have since replaced, and those of widgets that have gone. So each answer puts a receipt in a hidden
box, and the receipt that comes back says whether the browser has caught up.
"""

import secrets
from collections import deque
from typing import Any

import streamlit as st

_RECEIPT = "receipt"


class Echoes:
    def __init__(self) -> None:
        self.held: dict[str, Any] = {}
        self._replaced: deque[tuple[str, Any]] = deque(maxlen=500)  # since the browser caught up
        self._awaited = ""

    def note_sent(self, key: str, value: Any) -> None:
        if key in self.held and self.held[key] != value:
            self._replaced.append((key, self.held[key]))
        self.held[key] = value

    def ask_for_receipt(self) -> None:
        """Call it once the widgets and the link have been sent."""
        self._awaited = st.session_state[_RECEIPT] = secrets.token_hex(4)
        st.text_input("Receipt", key=_RECEIPT)

    def take(self, key: str, value: Any) -> bool:
        """Whether a value from the browser is news. The same one is news only once."""
        if self._awaited and st.session_state.get(_RECEIPT) == self._awaited:
            self._replaced.clear()
            self._awaited = ""  # it does not vouch for what we send next
        if (key, value) in self._replaced or (key, value) in self.held.items():
            return False
        self.held[key] = value
        return True

    def is_in_doubt(self, key: str) -> bool:
        """Whether a value of ours may have crossed the viewer's on the way, and overwritten it."""
        return any(replaced == key for replaced, _ in self._replaced)
