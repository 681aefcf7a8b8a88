"""The submit path: what condor_submit makes of a submit file, and what the schedd does to the job.

The schedd's messages are exact, without condor_submit's prefix. The longest of condor_submit's own are
shortened. `catalog/data/switches/submit.tsv` lists the differences between versions.
"""
