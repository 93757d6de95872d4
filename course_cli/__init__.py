"""The `sim2real` command and its tools: set-up, copies of the course, and grading a class."""
