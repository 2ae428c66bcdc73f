"""What an operator starts: `serve`, `worker`, `doctor` and `indexes`."""
