"""Demo players and finished matches, loaded by `serai seed`."""
