import subprocess
import sys

PROGRAM = """
import sys

def loaded():
    print(*(name for name in ("course_lib.views", "matplotlib", "ipywidgets") if name in sys.modules))

import course_lib
loaded()
course_lib.QTable()._repr_mimebundle_()
loaded()
course_lib.views.slider
loaded()
"""


def test_views_and_their_libraries_load_when_first_used():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    assert printed.splitlines() == ["", "course_lib.views", "course_lib.views ipywidgets"]
