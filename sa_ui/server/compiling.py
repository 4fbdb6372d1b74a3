"""After a first start, compiles the rest of the engine in a process of its own.

In a thread of the server, compiling would hold Python's interpreter lock against every viewer.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path

from sa_engine.core.cache import CACHE_FOLDER
from sa_view.precompile import is_precompiled, precompile


def compile_ahead() -> None:
    """Returns when it has finished. The server finds the results in the cache on disk."""
    if is_precompiled() or not os.access(CACHE_FOLDER, os.W_OK):
        return
    command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
    # In a group of its own it misses Ctrl+C, and ends quietly when its input closes.
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, process_group=0) as child:
        child.wait()


def _end_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_server, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)
    precompile()
