"""A trial of the JupyterHub that docs/instructors.md describes."""
