"""Django's PostgreSQL backend, with our session's settings and an end to waiting for no answer."""
