"""The files that a browser needs to play a scene."""

from importlib.metadata import distribution
from pathlib import Path

_PLOTLY = distribution("plotly")
PLOTLY_VERSION = _PLOTLY.version
PLOTLY_FILE = Path(str(_PLOTLY.locate_file("plotly/package_data/plotly.min.js")))


def scripts_and_styles(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.iterdir()) if path.suffix in (".js", ".css")}


PLAYER_FILES = scripts_and_styles(Path(__file__).parent / "static")
LOGO = (Path(__file__).parent / "static" / "logo.svg").read_text(encoding="utf-8")
