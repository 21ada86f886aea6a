"""A reader for each way of storing labelled pictures."""
