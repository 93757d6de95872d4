"""`sim2real site`: the saved lessons and the manual, to be read in a browser."""
