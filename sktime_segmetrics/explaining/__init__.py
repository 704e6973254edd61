"""Where a score comes from, and what it is worth."""
