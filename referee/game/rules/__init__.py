"""The calls that follow from what is seen, a small file for each."""
