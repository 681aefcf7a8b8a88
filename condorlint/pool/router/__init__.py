"""The job router: its table (`loading`), where jobs go (`routing`), and why (`explanation`)."""
