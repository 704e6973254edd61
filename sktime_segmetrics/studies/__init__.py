"""Many runs: predict, score and summarise."""
