"""How the negotiator chooses a slot for a job."""
