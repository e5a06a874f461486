import socket

import pytest

from tests.loopback import Loopback

pytest.register_assert_rewrite("tests.hosting.duels", "tests.hosting.support")


@pytest.fixture
async def discord(tmp_path):
    async with Loopback(tmp_path) as loopback:
        yield loopback


@pytest.fixture
def free_port():
    """A port on 127.0.0.1 where nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
