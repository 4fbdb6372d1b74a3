"""Tells what a viewer entered from what their browser only repeats.

Every message from a browser holds its link and the value of every widget, and Streamlit takes any
difference for an entry. But until our last answer has arrived, the browser repeats values that we
have since replaced, and those of widgets that have gone. So each answer puts a receipt in a hidden
box, and the receipt that comes back says whether the browser has caught up.
"""

import secrets
from typing import Any

import streamlit as st

_RECEIPT = "receipt"


class Echoes:
    def __init__(self) -> None:
        self.held: dict[str, Any] = {}
        # What a browser that is behind may show: its own last word, then each value we have sent.
        self._possible: dict[str, list[Any]] = {}
        self._awaited = ""

    def note_sent(self, key: str, value: Any) -> None:
        if key in self.held and self.held[key] != value:
            self._possible.setdefault(key, [self.held[key]]).append(value)
        self.held[key] = value

    def ask_for_receipt(self) -> None:
        """Call it once the widgets and the link have been sent."""
        self._awaited = st.session_state[_RECEIPT] = secrets.token_hex(4)
        st.text_input("Receipt", key=_RECEIPT)

    def take(self, key: str, value: Any) -> bool:
        """Whether a value from the browser is news. The same one is news only once."""
        if self._awaited and st.session_state.get(_RECEIPT) == self._awaited:
            self._possible.clear()
            self._awaited = ""  # it does not vouch for what we send next
        if (key, value) in self.held.items() or value in self._possible.get(key, ()):
            return False
        self.held[key] = value
        if self.is_in_doubt(key):
            self._possible[key][0] = value
        return True

    def is_in_doubt(self, key: str) -> bool:
        """Whether a value of ours may have crossed the viewer's on the way, and overwritten it."""
        return key in self._possible
