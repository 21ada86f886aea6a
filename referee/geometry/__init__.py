"""The field, the camera, and the records that the parts hand to each other."""
