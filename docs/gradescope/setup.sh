#!/usr/bin/env bash
# Gradescope runs this once, as it builds the autograder.
set -euo pipefail
source=/autograder/source
python=/opt/rps-python

# The image's Python 3.10 is too old for rps_widgets, so it only fetches a newer one.
python3 -m pip --version || (apt-get update && apt-get install -y python3-pip)
python3 -m pip install "py-rattler==0.30.*"
python3 - "$python" <<'PYTHON'
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main():
    wanted = ["python 3.12.*", "pip"]
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, target_prefix=sys.argv[1], show_progress=False)


asyncio.run(main())
PYTHON

# Add here any other package that students may import. Only Linux's sandbox can offer it.
wheel=("$source"/rps_widgets-*.whl)
"$python/bin/python" -m pip install "${wheel[0]}[teach]"

# A submission's container may lack Linux's sandbox, so the portable one is fetched now.
RPS_WIDGETS_CACHE=/opt/rps-cache "$python/bin/python" -c \
  "from rps_widgets.runner.portable.image import image; image()"

# Each submission starts from a copy of this image, so a secret seed that is made now serves all.
RPS_WIDGETS_DATA=/autograder/secret "$python/bin/python" -c \
  "from rps_widgets.grading.secret import computers_secret; computers_secret()"
