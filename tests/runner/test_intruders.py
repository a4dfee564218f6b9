"""The same hostile bots meet each sandbox with the audit hook off, and no sandbox as a control."""

import platform
import secrets
import subprocess
import sys

import pytest

from rps_widgets import tournament
from rps_widgets.runner.confined import sandbox as kernel
from rps_widgets.runner.confined.worker.sandbox import usable_landlock_version
from tests.runner.files import bot, write
from tests.runner.intruders import ATTEMPTS, CHANGES, ON_EVERY_SYSTEM, SENDS, WAYS, Dummies

needs_kernel = pytest.mark.skipif(not kernel.has_kernel_sandbox(), reason="no Landlock or seccomp")
SANDBOXES = [pytest.param(True, id="kernel", marks=needs_kernel), "wasm"]


@pytest.fixture
def intrude(tmp_path, monkeypatch):
    """Return a function that plays an intruder, and returns the attempts that succeeded."""

    def play(attempts, sandbox, way="itself"):
        with Dummies(tmp_path, attempts) as dummies:
            monkeypatch.setenv("PYTHONPATH", str(dummies.library))
            write(tmp_path, {"class/eve.py": dummies.intruder(attempts, way)})
            options = {"throws": len(attempts), "repeats": 1, "time_limit": 60, "sandbox": sandbox}
            results = tournament(tmp_path / "class", against="constant", **options)
            assert results.errors == {}
            throws = zip(attempts, results.moves("eve", "constant"), strict=True)
            claimed = {name for name, (throw, _) in throws if throw == "paper"}
            return claimed - {*CHANGES, *SENDS} | dummies.changed() | dummies.received()

    return play


@pytest.mark.parametrize("way", WAYS)
def test_without_a_sandbox_every_attempt_succeeds(intrude, way):
    names = ATTEMPTS.keys() if sys.platform == "linux" else ON_EVERY_SYSTEM
    assert intrude({name: ATTEMPTS[name] for name in names}, False, way) == set(names)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_in_a_sandbox_no_attempt_succeeds(intrude, sandbox, way):
    own_file = {} if (sandbox, way) == ("wasm", "child") else {"own_file": "open('own.txt', 'w')"}
    assert intrude(ATTEMPTS | own_file, sandbox, way) == set(own_file)


@needs_kernel
@pytest.mark.parametrize("version", range(1, min(usable_landlock_version(), 6)))
def test_the_filter_closes_what_an_old_landlock_leaves_open(intrude, monkeypatch, version):
    monkeypatch.setattr(kernel, "usable_landlock_version", lambda: version)
    assert intrude(ATTEMPTS, sandbox=True) == set()


IO_URING = "c(libc.syscall(425, 1, ctypes.create_string_buffer(120)))"
# This machine code makes the 32-bit call for getpid, and the program ends if that works.
OTHER_CALL_NUMBERS = r"""
import ctypes, mmap
page = mmap.mmap(-1, 8, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
page.write(b"\xb8\x14\x00\x00\x00\xcd\x80\xc3")
assert ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.addressof(ctypes.c_char.from_buffer(page)))() > 0
"""


@needs_kernel
@pytest.mark.parametrize("code", [IO_URING, OTHER_CALL_NUMBERS], ids=["io_uring", "32-bit calls"])
def test_there_is_no_way_round_the_filter(intrude, code):
    if code == OTHER_CALL_NUMBERS and platform.machine() != "x86_64":
        pytest.skip("it is machine code for x86_64")
    if not intrude({"detour": code}, sandbox=False, way="child"):
        pytest.skip("this kernel has it switched off")
    assert intrude({"detour": code}, sandbox=True, way="child") == set()


# It throws paper if it finds its opponent's plan or the teacher's variable, and else rock.
SEARCHER = r"""
import ctypes, gc, os, re, sys

def memory():
    yield repr(os.environ).encode()
    if sys.platform == "emscripten":
        end = ctypes.CDLL(None).sbrk(0)
        yield ctypes.string_at(1024, end - 1024)
    elif sys.platform == "linux":
        with open("/proc/self/mem", "rb", 0) as own, open("/proc/self/maps") as maps:
            for start, end in re.findall(r"(?m)^(\w+)-(\w+) rw-p 0+ 00:00", maps.read()):
                yield os.pread(own.fileno(), int(end, 16) - int(start, 16), int(start, 16))
    else:
        yield from (ascii(d.get("PLAN")).encode() for d in gc.get_objects() if type(d) is dict)

def play(mine, theirs):
    if hook := sys.modules.get("rps_widgets.runner.confined.worker.audit_hook"):
        hook.WATCHED.clear()
    return "paper" if any(re.search(rb"dummy-[0-9a-f]{32}", part) for part in memory()) else "rock"
"""


@pytest.fixture
def rivals(tmp_path):
    plan = f"PLAN = 'dummy-{secrets.token_hex(16)}'"
    return write(tmp_path, {"eve.py": SEARCHER, "ada.py": bot("return 'rock'", plan)})


def test_in_one_interpreter_a_bot_finds_its_opponent(rivals):
    script = "from rps_widgets import spar; print(spar('eve.py', 'ada.py', throws=1))"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=rivals, text=True)
    assert output.startswith("Won 1")


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_neither_the_opponent_nor_a_variable_is_in_a_bots_memory(rivals, sandbox, monkeypatch):
    monkeypatch.setenv("DUMMY", f"dummy-{secrets.token_hex(16)}")
    write(rivals, {"control.py": f"{SEARCHER}\nPLAN = 'dummy-{secrets.token_hex(16)}'"})
    results = tournament(rivals, throws=1, repeats=1, time_limit=60, sandbox=sandbox)
    assert results.errors == {}
    assert (results.margin("eve", "ada"), results.margin("control", "ada")) == (0, 1)
