#!/usr/bin/env bash
# Install the package outside the checkout, in a fresh environment, and run its main job.
#
#   tools/check_package.sh sdist|wheel|git|oldest|example
#
# `oldest` installs the sdist beside the oldest dependencies that pyproject.toml allows, and runs
# the tests too. `git` takes the last commit. So does `example`, which also installs PyTorch and
# starts the example that needs it. Needs a Python with `build`.
set -euo pipefail
unset PYTHONPATH  # or the checkout could stand in for the installed copy
source=${1:?give sdist, wheel, git, oldest or example}
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python -m venv env

if [ "$source" = git ] || [ "$source" = example ]; then
    package=git+file://$root
else
    mkdir copy
    (cd "$root" && tar -c --exclude='*.so' splendor setup.py pyproject.toml MANIFEST.in README.md) |
        tar -x -C copy
    python -m build --"${source/oldest/sdist}" --outdir dist copy > build.log 2>&1 ||
        { cat build.log; exit 1; }
    package=$(echo dist/*)
fi

if [ "$source" = oldest ]; then
    python - "$root/pyproject.toml" > oldest.txt <<'PYTHON'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
for need in project["dependencies"] + project["optional-dependencies"]["parquet"]:
    print(need.replace(">=", "==") + ".*")
PYTHON
    env/bin/pip install -q -c oldest.txt "$package[test]"
    cp -r "$root"/{tests,tools,docs,examples,README.md,pyproject.toml} .
    env/bin/pytest -m "slow or not slow"
else
    env/bin/pip install -q --no-compile "$package"
    env/bin/splendor simulate --games 1 --out run 2> error.txt && exit 1
    grep -q 'pip install "PATH\[parquet\]"' error.txt
fi

if [ "$source" = example ]; then
    env/bin/pip install -q --no-compile sb3-contrib
    env/bin/python "$root/examples/train_policy.py" 100 | grep "against greedy"
    test -s ppo.zip
fi

home=$(env/bin/python -c 'import splendor; print(splendor.__path__[0])')
ls "$home"/{py.typed,__init__.pyi,_core.pyi} > /dev/null
env/bin/splendor advantage --bot heuristic expert:budget=1 --games 200 --plot seats.png > /dev/null
env/bin/splendor report --players 2 --games 200 > /dev/null
test -s seats.png -a -s report.html
echo "The package works from: $source"
