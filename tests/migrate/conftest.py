import pytest

from tests.migrate import loans


@pytest.fixture
def folder(tmp_path):
    loans.loans().to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path
