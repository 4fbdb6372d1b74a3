"""Real JupyterLab on loopback, with a folder and settings of its own."""

import json
import secrets
import sys

import nbformat
from harness import ROOT, Server


class JupyterLab(Server):
    def __init__(self, folder):
        self.folder, self.token = folder, secrets.token_hex()
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
            f"--IdentityProvider.token={self.token}",
            # These three would call on other hosts.
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.news_url=",
            "--LabApp.extension_manager=readonly",
            "--LabApp.expose_app_in_browser=True",
        ]
        own = {f"JUPYTER_{name}_DIR": str(folder / ".jupyter") for name in ("CONFIG", "DATA")}
        own |= {"IPYTHONDIR": str(folder / ".ipython"), "PYTHONPATH": str(ROOT)}
        super().__init__(command, own, folder)
        notices = folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
        notices.mkdir(parents=True, exist_ok=True)
        (notices / "notification.jupyterlab-settings").write_text(
            json.dumps({"fetchNews": "false"})
        )

    def new_notebook(self, name, *sources):
        """Returns the address that opens it."""
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = list(map(nbformat.v4.new_code_cell, sources))
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return self.address(name)

    def address(self, name):
        return f"{self.url}/doc/tree/{name}?token={self.token}"

    def stop(self):
        self.process.terminate()  # so that it stops its kernels too
        self.process.wait()


def command(page, id, **arguments):
    page.evaluate("([id, args]) => void jupyterapp.commands.execute(id, args)", [id, arguments])


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'",
        timeout=120_000,
    )
