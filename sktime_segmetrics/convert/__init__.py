"""Sequences, times and text as the plain arrays and numbers that the model holds."""
