"""The `anneal-lab` command."""

import argparse
import os
import runpy
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="anneal-lab", description="Open Anneal Lab.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole room")
    parser.add_argument("--port", type=int, help="the default is 8501, or the next one free")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lessons", type=Path, help="a folder of your own .lesson files")
    parser.add_argument("--export-site", type=Path, metavar="FOLDER",
                        help="write the lessons there as a static site, and exit")  # fmt: skip
    options = parser.parse_args()
    if options.lessons is not None:
        if not options.lessons.is_dir():
            parser.error(f"--lessons needs a folder, and {options.lessons} is not one")
        os.environ["ANNEAL_LAB_LESSONS"] = str(options.lessons.resolve())
    if options.export_site is None:
        _serve(options)
    else:
        _export_site(options.export_site)


def _export_site(folder: Path) -> None:
    # Imported here, so that the server listens before it loads the engine.
    from sa_engine.core.errors import InputError
    from sa_view.site.folder import export_site

    try:
        print(export_site(folder))
    except (InputError, OSError) as error:
        sys.exit(f"anneal-lab: {error}")


def _serve(options: argparse.Namespace) -> None:
    # A wheel holds app.py inside this package. A checkout has it beside the package.
    here = Path(__file__).parent
    app = next(path for path in (here / "app.py", here.parent / "app.py") if path.exists())
    flags = [f"--server.address={options.host}", f"--server.headless={options.no_browser}"]
    if options.port is not None:
        flags.append(f"--server.port={options.port}")
    sys.argv = ["streamlit", "run", str(app), *flags]
    runpy.run_module("streamlit", run_name="__main__")
