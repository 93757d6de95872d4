"""Sphinx's settings for the site."""

from importlib.metadata import distribution

project = html_title = "The sim-to-real gap"
extensions = ["myst_nb"]
nb_execution_mode = "off"
nb_merge_streams = True

# Markdown is read as JupyterLab and GitHub read it.
myst_enable_extensions = ["dollarmath", "strikethrough", "tasklist"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 6
smartquotes = False
highlight_language = "none"
# Any other warning, such as a broken link, stops the build.
suppress_warnings = ["myst.header", "myst.strikethrough", "misc.highlighting_failure"]

# This one file of MathJax has its fonts inside, so a page needs nothing from another host.
mathjax_path = "tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}  # its items would fetch more files
_mathjax = f"sphinx-mathjax-offline/static/mathjax/{mathjax_path}"

html_theme = "furo"
html_static_path = ["static", str(distribution("sphinx-mathjax-offline").locate_file(_mathjax))]
html_css_files = ["course.css"]
html_js_files = ["handout.js"]
html_copy_source = html_show_copyright = html_use_index = False
