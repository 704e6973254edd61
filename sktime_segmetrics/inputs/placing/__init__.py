"""The second step: where the numbers and times of a form fall on the axis."""
