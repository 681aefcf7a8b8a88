"""The submit path: what condor_submit makes of a submit file, and what the schedd does to the job."""
