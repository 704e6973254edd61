"""The base class, and one module per family of metrics."""
