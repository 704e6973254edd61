"""The first step: from a user's object to a plain form, and from ``X`` to an axis."""
