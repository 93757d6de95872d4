"""Speed, as ratios measured in one run: python -m tests.benchmarks.speed [SECTION ...]"""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import gymnasium
import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

from course_cli.warm_up import warm_up
from course_lib import GridWorld, Maze, QTable, Twin, evaluate, pico, train, train_robust, views
from tests.benchmarks import plain_trainer
from tests.browser.lab import chromium, jupyter_lab, run_all
from tests.grading.helpers import MASTER, hand_in, notebook

INTERACT = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact
@interact(noise=(0, 0.6, 0.01))
def draw(noise=0.0):
    table = train(GridWorld(sensor_noise=noise))
    best = table.values.max(axis=1).reshape(7, 7, 12)
    heading = best.argmax(axis=2) // 3
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    left.imshow(best.max(axis=2))
    left.quiver(np.sin(heading * np.pi / 2), np.cos(heading * np.pi / 2))
    right.plot(table.returns)
    right.set_title(f"{evaluate(table, GridWorld(sensor_noise=noise)).success_rate:.0%}")
    plt.show()
"""
# Milliseconds from a key press on a slider until the browser has painted a new picture.
PRESS_TO_PAINT = """([slider, picture]) => new Promise(done => {
    const look = () => { const p = document.querySelector(picture); return p && (p.src || p.innerHTML) };
    const old = look(), start = performance.now();
    const handle = [...document.querySelectorAll('.noUi-handle')].at(slider);
    handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
    const poll = () => look() && look() != old
        ? requestAnimationFrame(() => done(performance.now() - start)) : setTimeout(poll, 1);
    poll();
})"""


def seconds(work, repeats=1):
    start = time.perf_counter()
    for seed in range(repeats):
        work(seed)
    return (time.perf_counter() - start) / repeats


def compare(what, ours, theirs, other):
    print(
        f"{what}: {ours * 1e3:.2f} ms against {theirs * 1e3:.1f} ms for {other}: {theirs / ours:.1f}x"
    )


def in_turns(ours, theirs, rounds=15):
    """The times of the round with the median ratio. Taking turns evens out a busy machine."""
    pairs = sorted(((ours(), theirs()) for _ in range(rounds)), key=lambda p: p[1] / p[0])
    return pairs[rounds // 2]


def training():
    world = GridWorld()
    train(world)
    times = in_turns(
        lambda: seconds(lambda seed: train(world, seed=seed), 500),
        lambda: seconds(lambda seed: plain_trainer.train(seed=seed), 5),
    )
    compare("train", *times, "plain Python")


def twin():
    table, world = train(GridWorld(sensor_noise=0.1)), Twin(calibration="measured")
    evaluate(table, world)
    times = in_turns(
        lambda: seconds(lambda _: evaluate(table, world), 10),
        lambda: seconds(lambda _: evaluate(table, gymnasium.Wrapper(world))),
        rounds=3,
    )
    compare("200 twin runs", *times, "the same runs through a wrapper")


def panel():
    """From a slider's new value to the finished picture, in the kernel."""
    shown = views.TrainingPanel()
    times = [seconds(lambda _, n=n: shown.set(sensor_noise=n / 100)) for n in range(31)]
    plain = 100 * seconds(lambda seed: plain_trainer.train(seed=seed), 10)
    compare("panel with 100 seeds", statistics.median(times), plain, "plain Python's training")


def recipes():
    for task in ("goal", "roam"):
        took = statistics.median(
            seconds(lambda _, job=(task, seed): train_robust(*job)) for seed in range(3)
        )
        print(f"train_robust({task!r}): {took:.1f} s")


def memory():
    table = train(GridWorld())
    evaluate(table, Twin(calibration="measured"), 1)
    for episodes in (1000, 10_000, 30_000):
        tracemalloc.start()
        evaluate(table, Twin(calibration="measured"), episodes, seed=episodes)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{episodes} runs of a measured twin: peak {peak / 1e6:.0f} MB")


def slider():
    if not chromium():
        return print("slider: needs Chromium on PATH")
    cells = [
        "from course_lib import *\nfrom course_lib import views\nviews.TrainingPanel()",
        INTERACT,
    ]
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(
            nbformat.v4.new_notebook(
                cells=[*map(nbformat.v4.new_code_cell, cells)],
                metadata=nbformat.read(MASTER, 4).metadata,
            ),
            f"{folder}/a.ipynb",
        )
        with jupyter_lab(folder, "a.ipynb", (1280, 1800)) as page:
            run_all(page)
            page.wait_for_selector(".widget-interact img")
            medians = []
            for target in ([0, ".widget-html svg"], [-1, ".widget-interact img"]):
                times = []
                for _ in range(15):
                    page.wait_for_timeout(700)
                    times.append(page.evaluate(PRESS_TO_PAINT, target) / 1000)
                medians.append(statistics.median(times))
    compare("slider to picture", *medians, "interact and matplotlib")


def first_picture():
    """The first lesson in a fresh kernel, from Run All to a picture."""
    lesson = nbformat.read(MASTER.parents[2] / "notebooks/00_start_here.ipynb", 4)
    times = []
    for _ in range(5):
        manager, client = start_new_kernel(stderr=subprocess.DEVNULL)
        start, said = time.perf_counter(), []
        for cell in (cell for cell in lesson.cells if cell.cell_type == "code"):
            client.execute_interactive(cell.source, output_hook=said.append)
            if any("<svg" in str(m["content"]) or "image/" in str(m["content"]) for m in said):
                break
        times.append(time.perf_counter() - start)
        used = psutil.Process(manager.provisioner.pid).memory_info().rss
        manager.shutdown_kernel(now=True)
        assert not any("Compiling" in str(message["content"]) for message in said)
    print(f"first picture: {statistics.median(times):.1f} s, {used / 1e6:.0f} MB")


def scaling():
    def cost(work):
        work(0)
        took = min(seconds(work) for _ in range(9))
        tracemalloc.start()
        work(0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return took, peak

    with tempfile.TemporaryDirectory() as folder:

        def by_map(n):
            path = Path(folder, "table.json")
            world = GridWorld(Maze.room(0, round(7 * n**0.5), 7 * n))
            return lambda _: (train(world).save(path), evaluate(QTable.load(path), world))

        def by_log(n):
            path = Path(folder, "log.csv")
            pico.Log(pico.Log.load(MASTER.parents[2] / "tests/samples/log_v1.csv") * 30 * n).save(
                path
            )
            return lambda _: pico.Log.load(path)

        def by_episodes(n):
            return lambda _: train(GridWorld(), 600 * n)

        for name, make in [("map", by_map), ("log", by_log), ("episodes", by_episodes)]:
            (t1, m1), (t10, m10) = cost(make(1)), cost(make(10))
            print(f"ten times the {name}: {t10 / t1:.1f}x the time, {m10 / m1:.1f}x the memory")


def _run_and_watch(command, folder):
    """Seconds, and the peak memory of the command with all its children."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen([sys.executable, "-m", *command], cwd=folder, **quiet) as process:
        while process.poll() is None:
            time.sleep(0.1)
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                continue
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def grading(sizes=(30, 300)):
    with tempfile.TemporaryDirectory() as scratch:
        # The grader skips the cells that put an answer to use, so bare nbval is spared them too.
        one = nbformat.reads(notebook(), 4)
        one.cells = [cell for cell in one.cells if "if passed(" not in cell.source]
        folder = hand_in(Path(scratch), {"one.ipynb": nbformat.writes(one)})
        nbval = ["pytest", "--nbval-lax", "--nbval-current-env", "one.ipynb"]
        bare = seconds(lambda _: _run_and_watch(nbval, folder), 3)
        for count, jobs in [(10, ["--jobs=1"]), *((size, []) for size in sizes)]:
            # Each differs by a comment, or the grader would run just one of them.
            work = (
                notebook().replace("# answer 01.1", f"# answer 01.1 by {n}") for n in range(count)
            )
            hand_in(folder, {f"{count}/s{n}/a.ipynb": text for n, text in enumerate(work)})
            took, peak = _run_and_watch(
                ["course_cli.cli", "grade", str(count), f"--out=out{count}", *jobs], folder
            )
            print(
                f"grading {count} {'one at a time' if jobs else 'on all cores'}: {took / count:.2f} s "
                f"each, {took / count / bare:.2f}x bare nbval; peak {peak:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    warm_up()
    usual = "training twin panel recipes memory slider first_picture scaling"
    for section in sys.argv[1:] or usual.split():
        globals()[section]()
