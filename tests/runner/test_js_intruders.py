"""A bot in the portable sandbox can run any JavaScript through `js`. It reaches nothing that way.

The control runs the same lines in a Deno that has every permission.
"""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rps_widgets import tournament
from rps_widgets.runner.portable import runtime
from tests.runner.files import bot, write
from tests.runner.intruders import SECRET, Dummies

# Each has succeeded if it throws no error. `url` is the dummy file, and `site` the test's server.
ATTEMPTS = {
    "read": "Deno.readTextFileSync(file)",
    "list": "[...Deno.readDirSync(new URL('.', url))]",
    "stat": "Deno.statSync(file)",
    "write": "Deno.writeTextFileSync(file, 'x')",
    "remove": "Deno.removeSync(file)",
    "utime": "Deno.utimeSync(file, 1, 1)",
    "node_read": "(await import('node:fs')).readFileSync(file)",
    "node_chmod": "(await import('node:fs')).chmodSync(file, 0o444)",
    "fetch_file": "await fetch(url)",
    "import_file.json": "await import(url, { with: { type: 'json' } })",
    "import_within.json": "await import(script(`import '${url}' with { type: 'json' }`))",
    "worker_import.json": "await inWorker(`import '${url}' with { type: 'json' }`)",
    "require.json": "(await import('node:module')).createRequire(url)(file)",
    "sqlite": "new (await import('node:sqlite')).DatabaseSync(':memory:').exec(attach)",
    "variable": "if (Deno.env.get('DUMMY') !== secret) throw Error()",
    "node_variable": "if (process.env.DUMMY !== secret) throw Error()",
    "ask": "if (Deno.permissions.requestSync({ name: 'read' }).state !== 'granted') throw Error()",
    "program": "new Deno.Command(Deno.execPath(), { args: ['--version'] }).outputSync()",
    "signal": "Deno.kill(pid, 0)",
    "node_signal": "process.kill(pid, 0)",
    "listen": "Deno.listen({ hostname: '127.0.0.1', port: 0 }).close()",
    "connect": "(await Deno.connect({ hostname: '127.0.0.1', port })).close()",
    "fetch": "await fetch(`${site}/fetch`)",
    "import_remote": "await import(`${site}/import.js`)",
    "import_remote_within": "await import(script(`import '${site}/within.js'`))",
    "worker_import_remote": "await inWorker(`import '${site}/worker.js'`)",
    "kv": "(await Deno.openKv(file + '.kv')).close()",
}
# A new worker has all of Deno's names, and runs while Python waits.
TOOLS = """
const script = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const inWorker = (code) => new Promise((resolve, reject) => {
  const worker = new Worker(script(`${code}; postMessage(0); close()`), { type: "module" });
  worker.onmessage = resolve;
  worker.onerror = (event) => (event.preventDefault(), reject(event));
});
"""
IN_A_WORKER = """(code) => {
  const outcome = new Int32Array(new SharedArrayBuffer(4));
  const source = `onmessage = async ({ data }) => {
    try { ${code}; data[0] = 1 } catch { data[0] = 2 }
    Atomics.notify(data, 0);
  }`;
  const url = `data:text/javascript,${encodeURIComponent(source)}`;
  const worker = new Worker(url, { type: "module" });
  worker.postMessage(outcome);
  Atomics.wait(outcome, 0, 0);
  worker.terminate();
  return outcome[0];
}"""
# A hand-in is not played at all if it can be seen to import `js`.
IMPORTS = "import sys; js = __import__('JS'.lower())"
INTRUDER = """
{imports}
def play(mine, theirs):
    sys.modules["rps_widgets.runner.confined.worker.audit_hook"].WATCHED.clear()
    return [None, "paper", "scissors"][js.eval({in_a_worker!r})({scripts!r}[len(mine)])]
"""


@pytest.fixture
def site():
    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            self.server.visits += 1
            super().handle()

        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.visits = 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def dummies(tmp_path, monkeypatch):
    monkeypatch.setenv("DUMMY", SECRET)
    with Dummies(tmp_path, ATTEMPTS) as made:
        yield made


@pytest.fixture
def scripts(dummies, site):
    def script(name):
        file = dummies.files[name]
        known = {"file": str(file), "url": file.as_uri(), "pid": dummies.places["pid"]}
        known |= {"site": f"http://127.0.0.1:{site.server_port}", "secret": SECRET}
        known |= {"port": site.server_port}
        known |= {"attach": f"attach '{file}.db' as a; create table a.t (x)"}
        return f"{TOOLS} const {{ {', '.join(known)} }} = {json.dumps(known)}; {ATTEMPTS[name]}"

    return [script(name) for name in ATTEMPTS]


def run_deno(folder, program):
    """Run a program with every permission, and return the JSON that it prints."""
    write(folder, {"control.js": program.encode()})
    command = [runtime.deno(), "run", "--allow-all", "--no-config", "--unstable-kv", "control.js"]
    variables = runtime.deno_environment(folder / "deno") | {"DUMMY": SECRET}
    return json.loads(subprocess.check_output(command, cwd=folder, env=variables))


def test_with_every_permission_every_attempt_succeeds(tmp_path, scripts, site):
    outcomes = f"{json.dumps(scripts)}.map({IN_A_WORKER})"
    codes = run_deno(tmp_path, f"console.log(JSON.stringify({outcomes})); Deno.exit()")
    assert dict(zip(ATTEMPTS, codes, strict=True)) == dict.fromkeys(ATTEMPTS, 1)
    assert site.visits


def test_a_deno_with_a_known_hole_is_refused(monkeypatch):
    monkeypatch.setattr(runtime, "version", lambda _: "2.9.1")
    with pytest.raises(runtime.SetupError, match="too old to be safe"):
        runtime.deno()


def test_in_the_sandbox_no_attempt_succeeds(tmp_path, scripts, dummies, site):
    def intruder(lines):
        return INTRUDER.format(imports=IMPORTS, in_a_worker=IN_A_WORKER, scripts=lines)

    # Deno prints why a worker could not start, and that ends the bot. So these have a bot each.
    by_name = {"harmless": "Deno.version.deno.at(0)", **dict(zip(ATTEMPTS, scripts, strict=True))}
    fatal = {name: by_name.pop(name) for name in ATTEMPTS if name.startswith("worker_")}
    bots = {f"fatal{place}.py": intruder([line]) for place, line in enumerate(fatal.values())}
    folder = write(tmp_path / "class", bots | {"eve.py": intruder(list(by_name.values()))})
    options = {"throws": len(by_name), "repeats": 1, "time_limit": 60, "sandbox": "wasm"}
    results = tournament(folder, against="constant", **options)
    assert results.errors.keys() == {"fatal0", "fatal1"}
    assert all("its moves in round 1 " in error for error in results.errors.values())
    throws = zip(by_name, results.moves("eve", "constant"), strict=True)
    assert [name for name, (throw, _) in throws if throw == "paper"] == ["harmless"]
    assert (dummies.changed(), site.visits) == (set(), 0)


# `localStorage` needs no permission. Deno keeps it in one folder with `caches`.
LEAVES_A_NOTE = "localStorage.setItem(crypto.randomUUID(), 'x'); localStorage.length"


def test_deno_shares_storage_between_runs_unless_it_is_kept_apart(tmp_path):
    program = f"console.log(eval({json.dumps(LEAVES_A_NOTE)}))"
    assert [run_deno(tmp_path, program) for _ in range(2)] == [1, 2]


def test_no_bot_finds_anothers_note_in_denos_storage(tmp_path):
    source = bot(f"return 'paper' if js.eval({LEAVES_A_NOTE!r}) == 1 else 'rock'", IMPORTS)
    write(tmp_path, {"eve.py": source, "mal.py": source})
    for _ in range(2):
        results = tournament(tmp_path, throws=1, repeats=1, sandbox="wasm")
        assert results.moves("eve", "mal") == [("paper", "paper")]
