"""How a machine is divided into slots."""
