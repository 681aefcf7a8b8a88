"""What the schedd, the shadow and the startd do to a job as time passes."""
