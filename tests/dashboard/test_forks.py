"""Kernels that are copies of one process share nothing, and outlive only that process."""

import ast
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from jupyter_client import BlockingKernelClient

from tests.dashboard.kernel_client import arrive, connection_file, gets_its_widgets, open_socket
from tests.support import PATIENCE, command, has_ended, serve, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its kernels")

# The generators come first, before any is drawn from. They are all that the process holds.
CHANCE = """
import gc, numpy, random, secrets, tempfile, uuid
from ipywidgets.widgets import widget
gc.unfreeze()
alive, session = gc.get_objects(), get_ipython().kernel.session
chance = [
    *(hash(rng.getstate()) for rng in alive if type(rng) is random.Random),
    *(rng.random_raw() for rng in alive if isinstance(rng, numpy.random.BitGenerator)),
    random.random(),
    numpy.random.random(),
    numpy.random.default_rng().random(),
    secrets.token_hex(),
    uuid.uuid4().hex,
    tempfile.mktemp(),
    session.key,
    session.session,
    *(item.model_id for item in alive if isinstance(item, widget.Widget) and item.comm),
]
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forks")
    (folder / "random.py").write_text("raise SystemExit('this must not run')")
    with serve([command("rps-widgets")], folder, SCHOOL="Hogwarts") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@contextmanager
def client_of(kernel):
    """Connect as only the owner of the server can, through the kernel's files."""
    client = BlockingKernelClient(connection_file=str(connection_file(kernel)))
    client.load_connection_file()
    client.start_channels(hb=False)
    try:
        yield client
    finally:
        client.stop_channels()


def evaluate(kernel, expression, after=""):
    with client_of(kernel) as client:
        asked = {"value": f"repr({expression})"}
        reply = client.execute(after, user_expressions=asked, reply=True, timeout=PATIENCE)
    assert reply["content"]["status"] == "ok", reply["content"]
    text = reply["content"]["user_expressions"]["value"]["data"]["text/plain"]
    return ast.literal_eval(ast.literal_eval(text))


def open_files(process):
    return {
        int(link.name): str(link.readlink()) for link in Path(f"/proc/{process.pid}/fd").iterdir()
    }


def test_no_two_visitors_share_a_random_number(server):
    first, second = (evaluate(arrive(server)[1], "chance", after=CHANCE) for _ in range(2))
    assert len(first) == len(second) > 50
    assert set(first) & set(second) == set()


def test_no_two_visitors_share_a_file_or_writable_memory(server):
    (_, first), (_, second) = arrive(server), arrive(server)
    (fork_server,) = server.fork_servers()
    assert first.parent() == second.parent() == fork_server
    for kernel in (first, second):
        assert open_files(kernel)[0] == "/dev/null"
    for other in (second, fork_server):
        shared = set(open_files(first).values()) & set(open_files(other).values())
        named = {name for name in shared if not name.startswith("anon_inode:")}
        assert named <= {"/dev/null", str(server.log)}
    # A file without a name, such as an event loop's, could be shared only by inheriting it.
    assert not any("anon_inode:" in name for name in open_files(fork_server).values())
    assert "rw-s" not in {region.perms for region in fork_server.memory_maps(grouped=False)}


def test_each_kernel_has_an_environment_of_its_own(server):
    names = "[os.environ['SCHOOL'], os.environ['RPS_WIDGETS_TABLES'] + '/']"
    change = "import os; os.environ['SCHOOL'] = 'Eton'"
    assert evaluate(arrive(server)[1], names, after=change) == ["Eton", server.url]
    assert evaluate(arrive(server)[1], names, after="import os") == ["Hogwarts", server.url]


def test_a_kernel_learns_how_its_own_children_end(server):
    status = "subprocess.call(['sh', '-c', 'exit 3'])"
    assert evaluate(arrive(server)[1], status, after="import subprocess") == 3


def test_an_interrupt_reaches_one_kernel_alone(server, tmp_path):
    (_, busy), (other_id, _) = arrive(server), arrive(server)
    started = tmp_path / "started"
    with client_of(busy) as client:
        client.execute(f"open({str(started)!r}, 'w').close()\nwhile True: pass")
        wait_until(started.exists)
        client.control_channel.send(client.session.msg("interrupt_request", {}))
        assert client.get_shell_msg(timeout=PATIENCE)["content"]["ename"] == "KeyboardInterrupt"
    with open_socket(server, other_id) as connection:
        assert gets_its_widgets(connection)


def test_a_kernel_that_dies_leaves_no_zombie(server):
    _, kernel = arrive(server)
    kernel.kill()
    wait_until(lambda: not psutil.pid_exists(kernel.pid))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_games_outlive_the_fork_server_and_nothing_outlives_the_dashboard(tmp_path, how):
    with serve([command("rps-widgets")], tmp_path) as server:
        old_id, old_kernel = arrive(server)
        server.fork_servers()[0].kill()
        new_id, new_kernel = arrive(server)
        for kernel_id in (old_id, new_id):
            with open_socket(server, kernel_id) as connection:
                assert gets_its_widgets(connection)
        evaluate(new_kernel, "subprocess.Popen(['sleep', '999']).pid", after="import subprocess")
        family = [old_kernel, *psutil.Process(server.process.pid).children(recursive=True)]
        assert len(family) == 4  # two kernels, the new fork server, and `sleep`
        server.process.send_signal(how)
        wait_until(lambda: all(map(has_ended, family)))
    assert server.log.read_text() == f"The arcade is open at {server.url}\n"
