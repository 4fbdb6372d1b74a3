"""Everything that the server knows about Streamlit beyond its documented interface.

Each has its reason here, and a test in tests/ui/test_streamlit_internals.py that fails when the
reason has gone or the remedy no longer works.
"""

import re
from functools import cache
from pathlib import Path

import streamlit
from streamlit import net_util
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session

# Streamlit sends its scripts uncompressed, which is megabytes more on a first visit.
SCRIPTS_FOLDER = Path(streamlit.__file__).parent / "static" / "static"

# What most pages are made of. The player comes first.
_ELEMENTS = "BidiComponent Html Button Selectbox Slider TextInput Checkbox PageLink"


def element_scripts() -> list[str]:
    """The files that draw those elements, with all that they import.

    Streamlit fetches each only when its element arrives, which costs a first visit ten round trips.
    """
    folder = SCRIPTS_FOLDER / "js"
    names = [path.name for element in _ELEMENTS.split() for path in folder.glob(f"{element}.*.js")]
    for name in names:  # which grows
        imported = re.findall(r'(?:from|import)"\./([^"]+)"', (folder / name).read_text("utf-8"))
        names += [each for each in imported if each not in names and not each.startswith("index.")]
    return names


def prevent_address_lookups() -> None:
    """Faced with a page from an unknown origin, Streamlit asks outside hosts for our address.

    The only option that stops it also lets every origin connect.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def read_theme_once() -> None:
    """Streamlit reads each theme option again for every rerun, which is a tenth of its work."""
    populate = app_session._populate_theme_msg

    @cache
    def theme(section: str) -> CustomThemeConfig:
        populate(message := CustomThemeConfig(), section)
        return message

    def copy_theme(message: CustomThemeConfig, section: str = "theme") -> None:
        if theme(section).ListFields():  # the browser tells an empty section from a missing one
            message.MergeFrom(theme(section))

    vars(app_session).update(_populate_theme_msg=copy_theme)
