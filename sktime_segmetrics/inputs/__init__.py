"""From users' objects to the model: normalise, list the readings, choose one."""
