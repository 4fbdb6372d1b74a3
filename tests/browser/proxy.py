"""Two replicas behind nginx, set up as docs/hosting.md says."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from harness import ROOT, Server, free_port, wait_for_port

COMMAND = [sys.executable, "-c", "from sa_ui.command import main; main()", "--no-browser"]
needs_nginx = pytest.mark.skipif(shutil.which("nginx") is None, reason="nginx is not installed")


@contextmanager
def behind_nginx(prefix, folder):
    """Gives nginx's port and the replicas. Each answer names its replica in `X-Replica`."""
    environment = {
        "STREAMLIT_SERVER_BASE_URL_PATH": prefix,
        "STREAMLIT_SERVER_COOKIE_SECRET": "shared",
        "ANNEAL_LAB_DATA": str(folder / "data"),
    }
    with ExitStack() as stack:
        replicas = [stack.enter_context(Server(COMMAND, environment)) for _ in range(2)]
        port, site = free_port(), (ROOT / "deploy" / "nginx.conf").read_text()
        for usual, replica in zip((8501, 8502), replicas, strict=True):
            site = site.replace(f":{usual};", f":{replica.port};")
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        site = site.replace("add_header", "add_header X-Replica $upstream_addr; add_header")
        site = re.sub(r"/anneal\b", f"/{prefix}", site)
        folders = "".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        main = "daemon off; master_process off; pid pid; events {}"
        main += f" http {{ access_log off; {folders}\n{site} }}"
        (folder / "nginx.conf").write_text(main)
        nginx = subprocess.Popen(["nginx", "-p", folder, "-e", "errors", "-c", "nginx.conf"])
        stack.callback(nginx.kill)
        wait_for_port(port)
        yield port, replicas
