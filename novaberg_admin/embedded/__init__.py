"""PostgreSQL and Redis of our own, for use without a Novaberg."""
