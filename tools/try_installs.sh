#!/usr/bin/env bash
# Installs the committed course outside the checkout, opens it with `sim2real lab`, and runs lesson 00.
# Then it shows the learner's progress, releases two weeks to a student, and builds the site.
# Usage: tools/try_installs.sh wheel|git|start|conda|notebook [PYTHON]
# `notebook` runs a lone lesson and exercise in Jupyter Notebook 7. Its PYTHON needs the test extra.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
python=${2:-python3}
work="$(mktemp -d)/mon cours é"
mkdir "$work" && cd "$work"
trap 'chmod -R u+w "$work"; rm -rf "$(dirname "$work")"' EXIT
git clone -q "$repo" source
limited=(env)

case $1 in
wheel)
    "$python" -m venv env
    env/bin/python -m pip wheel -q --no-deps ./source
    env/bin/python -m pip install -q ./*.whl
    rm -rf source
    chmod -R a-w env
    # Root may write anywhere, so it gives up that right for the trial.
    if [ "$(id -u)" = 0 ]; then limited=(setpriv --bounding-set=-dac_override); fi
    if "${limited[@]}" touch env/probe 2>/dev/null; then echo "The install is not read-only."; exit 1; fi
    ;;
notebook)
    "$python" -m venv env
    env/bin/python -m pip wheel -q --no-deps ./source
    env/bin/python -m pip install -q --no-compile ./*.whl "notebook>=7.4,<8"
    env/bin/python -m pip list 2>/dev/null | grep -E '^(notebook|ipykernel) '
    cd source
    PATH="$work/env/bin:$PATH" "$(command -v "$python")" -m tests.browser.try_notebook "$work/env/bin/python"
    exit
    ;;
git)
    "$python" -m venv env
    env/bin/python -m pip install -q "git+file://$repo"
    ;;
start)
    "$python" source/start.py install >/dev/null
    ln -s source/.venv env
    ;;
conda)
    # conda's own scripts cannot live in a path with spaces.
    (cd source && micromamba create -q -y -p "$(dirname "$work")/conda" -f environment.yml)
    ln -s ../conda env
    ;;
esac

export PATH="$work/env/bin:$PATH" JUPYTER_TOKEN=trial
python --version
opener=(sim2real lab --dir course) lessons=course
if [ "$1" = start ]; then opener=("$python" source/start.py) lessons=source; fi
"${limited[@]}" "${opener[@]}" --no-browser --port 8899 2>lab.log &
for _ in $(seq 300); do
    kill -0 $! 2>/dev/null || break
    curl -fs "http://127.0.0.1:8899/api/contents/notebooks/00_start_here.ipynb?token=trial" >/dev/null && up=1 && break
    sleep 1
done
kill $! 2>/dev/null && wait $! || true
[ "${up:-}" ] || { cat lab.log; exit 1; }
"${limited[@]}" sim2real doctor
"${limited[@]}" python -m pytest -q --nbval-lax --nbval-current-env "$lessons"/notebooks/00_start_here.ipynb

sim2real=("${limited[@]}" sim2real)
if [ "$1" = start ]; then sim2real=("$python" source/start.py); fi
"${sim2real[@]}" progress --dir "$lessons"

"${sim2real[@]}" student-copy release --lessons 00 01
cp -r release student
"${sim2real[@]}" student-copy release --lessons 02
"${sim2real[@]}" update release --dir student
ls student/notebooks/02_*.ipynb
if [ -e student/exercises/solutions ]; then echo "The student has the solutions."; exit 1; fi

if [ "$1" != start ]; then  # start.py gets the extra by itself
    if "${sim2real[@]}" site site 2>site.log; then echo "Sphinx came without its extra."; exit 1; fi
    grep -F 'sim2real-course[site]' site.log
    chmod -R u+w env/
    python -m pip install -q "sim2real-course[site]"
fi
"${sim2real[@]}" site site
ls site/index.html site/notebooks/00_start_here.html site/_static/{course.css,tex-svg-full.js}
echo "The $1 install works."
