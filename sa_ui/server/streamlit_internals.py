"""Everything that the server knows about Streamlit beyond its documented interface.

Each has its reason here, and a test in tests/ui/test_streamlit_internals.py that fails when the
reason has gone or the remedy no longer works.
"""

from pathlib import Path

import streamlit
from streamlit import net_util

# Streamlit sends its scripts uncompressed, which is megabytes more on a first visit.
SCRIPTS_FOLDER = Path(streamlit.__file__).parent / "static" / "static"


def prevent_address_lookups() -> None:
    """Faced with a page from an unknown origin, Streamlit asks outside hosts for our address.

    The only option that stops it also lets every origin connect.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
