"""Rules about what a knob is set to."""
