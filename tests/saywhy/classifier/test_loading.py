import shutil

import numpy as np
import pytest

from saywhy.classifier import start_scorer
from saywhy.classifier.bundle import NETWORK, SHIPPED
from saywhy.errors import SaywhyError

TEXTS = ["fix stuff", "Retry the upload | It failed for good on slow links, because one timeout was fatal."]


@pytest.mark.parametrize("use", ["command", "one message"])
def test_every_way_of_loading_gives_the_same_scores(use, scorer):
    np.testing.assert_allclose(start_scorer(use=use)().score(TEXTS), scorer.score(TEXTS), atol=1e-6)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_a_bundle_may_be_made_of_links_as_installers_make_them(link, scorer, tmp_path):
    store = shutil.copytree(SHIPPED, tmp_path / "store")
    (bundle := tmp_path / "bundle").mkdir()
    for number, name in enumerate(path.name for path in SHIPPED.iterdir()):
        getattr(bundle / name, link)((store / name).rename(store / f"blob-{number}"))
    assert start_scorer(bundle)().score(TEXTS) == scorer.score(TEXTS)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-100_000], lambda _: b"\xff" * 50, lambda _: b"version 1\noid 12\n"]
)
def test_a_damaged_network_is_named(damage, tmp_path):
    network = shutil.copytree(SHIPPED, tmp_path / "bundle") / NETWORK
    network.write_bytes(damage(network.read_bytes()))
    with pytest.raises(SaywhyError, match="is damaged"):
        start_scorer(network.parent)()
