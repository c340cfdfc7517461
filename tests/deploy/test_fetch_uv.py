import hashlib
import os
import platform
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("is_intact", [True, False])
def test_fetches_this_machines_uv_from_pips_index(tmp_path, is_intact):
    folder = tmp_path / "simple/uv"
    folder.mkdir(parents=True)
    system = "macosx_11_0" if sys.platform == "darwin" else "manylinux_2_17"
    wheel = folder / f"uv-1.2.3-py3-none-{system}_{platform.machine()}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("uv-1.2.3.data/scripts/uv", "the program")
    digest = hashlib.sha256(wheel.read_bytes() if is_intact else b"").hexdigest()
    names = ["uv-1.2.3-py3-none-win_amd64.whl", wheel.name.replace("1.2.3", "1.2.30"), wheel.name]
    (folder / "index.html").write_text("".join(f'<a href="{name}#sha256={digest}">{name}</a>' for name in names))

    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        index, program = f"http://127.0.0.1:{server.server_port}/simple", tmp_path / "bin/uv"
        command = [sys.executable, "-I", ROOT / "deploy/action/fetch_uv.py", "1.2.3", program]
        done = subprocess.run(command, env=os.environ | {"PIP_INDEX_URL": index}, capture_output=True, text=True)
        server.shutdown()
    assert (done.stdout, done.returncode == 0, os.access(program, os.X_OK)) == (f"{index}\n", is_intact, is_intact)
