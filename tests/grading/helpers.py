import csv
import html
import io
import json
import re
import zipfile

from course_cli.cli import main
from course_lib.grading import masters

MASTER = next(path for path in masters.master_paths() if path.name.startswith("01"))
UPDATE = "def update(old, reward, best_next, alpha, gamma):\n    "
RIGHT_UPDATE = UPDATE + "return old + alpha * (reward + gamma * best_next - old)"


def notebook(solved=True, **changes):
    """Exercises 01. `answer_01_1="code"` replaces that cell, and a list replaces it with new ones."""
    master = masters.read(MASTER)
    document = master if solved else masters.student_notebook(master)
    cells = []
    for cell in document["cells"]:
        change = changes.get(cell["id"].replace("-", "_"), masters.source(cell))
        if isinstance(change, list):
            cells += [
                cell | {"source": code, "id": f"new{len(cells)}-{n}"}
                for n, code in enumerate(change)
            ]
        else:
            cells.append(cell | (change if isinstance(change, dict) else {"source": change}))
    return json.dumps(document | {"cells": cells})


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def grade(source, out, *options):
    assert main(["grade", str(source), "--out", str(out), *options]) == 0
    return {row["student"]: row for row in sheet(out / "grades.csv")}


def sheet(path, encoding="utf-8-sig", delimiter=","):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def worth(points, lesson="01"):
    """A tiny notebook for `bookkeeping`, which marks it as its comment says."""
    source = f"# answer {lesson}.1\nx = 1  # worth {points}"
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]})


def command(folder, files, roster=None, *options, batch="in"):
    """Saves a batch and its roster, and returns the words that grade them into `folder/out`."""
    if roster is not None:
        options = ("--roster", str(hand_in(folder, {"roster": roster}) / "roster"), *options)
    return ["grade", str(hand_in(folder / batch, files)), "--out", str(folder / "out"), *options]


def graded(folder, *arguments, **batch):
    assert main(command(folder, *arguments, **batch)) == 0
    return {row["student"]: row for row in sheet(folder / "out/grades.csv")}


def refused(capsys, *arguments, **batch):
    assert main(command(*arguments, **batch)) == 1
    return capsys.readouterr().err


def totals(rows):
    return {name: float(row["total"]) for name, row in rows.items()}


def decide(folder, text):
    hand_in(folder, {"out/decisions.csv": text})


def asked(folder):
    """The questions on the summary page, by the work that each is about."""
    page = (folder / "out/summary.html").read_text(encoding="utf-8")
    found = re.findall(r"<tr><td>(.*)</td><td>(.*)</td></tr>", page)
    return {html.unescape(work): html.unescape(text) for work, text in found}


def with_long_answer(points, name="target"):
    """As `worth`, with an answer that is long enough to be listed as identical."""
    log = "# answer 01.4\n" + masters.solution_source("01.4").replace("target", name)
    cells = [*json.loads(worth(points))["cells"], {"cell_type": "code", "source": log}]
    return json.dumps({"cells": cells})
