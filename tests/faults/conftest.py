import pytest

from tests.faults.cluster import Cluster
from tests.support.stack import ON_POSTGRESQL


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if not ON_POSTGRESQL:
        pytest.skip("It starts its own PostgreSQL and Redis, so it runs in that pass alone.")
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running
