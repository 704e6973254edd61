"""Run detectors and judge them: evaluate, benchmark, tune and explain."""
