"""The command ``python -m sktime_segmetrics``."""
