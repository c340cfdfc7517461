import pytest

from saywhy.service.files import atomic_write


def test_a_file_is_replaced_whole_with_its_permissions_or_not_at_all(tmp_path):
    path = tmp_path / "file"
    with atomic_write(path, private=True) as file:
        file.write(b"first")
        assert not path.exists()
    with pytest.raises(KeyError), atomic_write(path) as file:
        file.write(b"half")
        raise KeyError
    with atomic_write(path, overwrite=False) as file:
        file.write(b"late")
    assert path.read_bytes() == b"first"
    with atomic_write(path) as file:
        file.write(b"second")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (b"second", 0o600, [path])
