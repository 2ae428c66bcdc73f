"""Every write as one action, which is recorded and can be undone."""
