import subprocess

from tests.support import ROOT, require

PACKAGE = ROOT / "rps_widgets"


def bundles_in(folder):
    return {path.relative_to(folder): path.read_text("utf-8") for path in folder.rglob("*.min.js")}


def test_the_committed_bundles_are_what_their_modules_give(tmp_path):
    require(str(ROOT / "node_modules/.bin/esbuild"), "npm install")
    subprocess.run(["node", "bundle.js", tmp_path], cwd=ROOT, check=True)
    is_current = bundles_in(tmp_path) == bundles_in(PACKAGE)  # pytest would print both in full
    assert is_current, "run `npm run bundle`"
