"""Map files: certificate maps, their includes, and the maps of `userMap`."""
