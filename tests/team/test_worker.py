import socket

import pytest


@pytest.mark.parametrize(
    ("broker", "cause"),
    [("", "Set CELERY_BROKER_URL"), ("nonsense://x", "must look like"), ("redis://:hunter2@{}/0", "cannot be reached")],
)
def test_a_worker_without_a_usable_broker_says_so(program, hindsight, broker, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = broker.format(f"127.0.0.1:{deaf.getsockname()[1]}")
        done = program.use(hindsight).run("worker", CELERY_BROKER_URL=url)
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert "hunter2" not in done.stderr
    assert "Traceback" not in done.stderr
