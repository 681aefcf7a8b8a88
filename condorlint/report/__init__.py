"""Drawing finished results; `formats` is the way in. This is the only package that imports Rich."""
