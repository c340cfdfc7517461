"""Fetch one version of the `uv` program from a package index, for Linux or macOS.

`pip install uv` does the same, but spends most of the Action's time on starting and on parsing the index's thousands
of links. The caller falls back to pip if this fails, as it does where the index needs a login.
"""

import hashlib
import html
import io
import platform
import re
import sys
import zipfile
from pathlib import Path
from urllib.parse import urldefrag, urljoin
from urllib.request import urlopen

_TIMEOUT_SECONDS = 15


def pip_index() -> str:
    """Return the index that pip would use. Pip's public way to ask, `pip config`, takes as long as the download."""
    from pip._internal.configuration import Configuration
    from pip._internal.exceptions import ConfigurationError
    from pip._internal.models.index import PyPI

    configuration = Configuration(isolated=False)
    configuration.load()
    for section in (":env:", "install", "global"):
        try:
            return configuration.get_value(f"{section}.index-url")
        except ConfigurationError:
            continue
    return PyPI.simple_url


def fetch_uv(index: str, version: str, program: Path) -> None:
    page = f"{index.rstrip('/')}/uv/"
    system = r"macosx_\d+_\d+" if sys.platform == "darwin" else "manylinux_2_17"
    name = rf"uv-{re.escape(version)}-py3-none-[\w.]*{system}_{platform.machine()}[\w.]*\.whl"
    candidates = (link for link in re.findall(r'href="([^"]*)"', _read(page).decode()) if version in link)
    links = [link for link in candidates if re.search(rf"{name}#sha256=", link)]
    if not links:
        raise LookupError(f"the index lists no wheel of uv {version} for this machine")
    address, fragment = urldefrag(urljoin(page, html.unescape(links[0])))
    wheel = _read(address)
    if fragment != f"sha256={hashlib.sha256(wheel).hexdigest()}":
        raise ValueError("the wheel does not have the hash that the index gives")
    data = zipfile.ZipFile(io.BytesIO(wheel)).read(f"uv-{version}.data/scripts/uv")
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(data)
    program.chmod(0o755)


def _read(address: str) -> bytes:
    with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
        return response.read()


if __name__ == "__main__":
    try:
        index = pip_index()
        print(index, flush=True)
        fetch_uv(index, sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # its text may hold the password of the index, so only its kind is shown
        sys.exit(f"uv could not be fetched directly ({type(error).__name__}), so pip fetches it.")
