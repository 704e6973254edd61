"""Reading, axes and arithmetic, on numpy, pandas and scipy. Knows nothing of sktime."""
