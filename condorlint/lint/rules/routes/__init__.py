"""Rules about routes: which jobs they take, and what becomes of those."""
