"""Grading a class with nbval."""
