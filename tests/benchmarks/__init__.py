"""Speed, beside the peers: ``python -m tests.benchmarks``. pytest does not run it."""
