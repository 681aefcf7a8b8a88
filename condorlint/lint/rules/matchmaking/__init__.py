"""Rules about autoclusters, ranks and preemption."""
