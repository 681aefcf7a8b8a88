"""What the package of HTCondor-CE does to a job, for a site that has no copy of its text.

`catalog/data/ce` holds the package's names, defaults and effects. `project.ce` decides whether a site is a
CE, and `config.ce_package` defines the parts that it lacks, with a hole for each stock transform and one for
the generated defaults. The code here runs in place of those holes, and `model.ce` finds what they ignore or
undo in the site's scripts.
"""
