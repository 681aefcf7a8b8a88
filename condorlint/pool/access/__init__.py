"""Who a client becomes at a daemon, and which access levels it gets."""
