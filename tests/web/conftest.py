import pytest

from tests.web.serving import serving


@pytest.fixture
def kade(tmp_path):
    with serving(f"sqlite:///{tmp_path / 'kade.db'}") as served:
        yield served
