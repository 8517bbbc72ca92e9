import shutil
import tarfile

import pytest
from support.common import CASES


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Unpack what version 0.1.0 stored, and return the folder. Tests only read it."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(CASES / "stored" / "0.1.0.tar.xz") as archive:
        for member in archive:
            (path := folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture
def copy_of(released, tmp_path):
    """Give a function that copies a stored folder, for a test that writes to it."""
    return lambda name: shutil.copytree(released / name, tmp_path / name)
