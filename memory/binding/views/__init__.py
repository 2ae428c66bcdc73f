"""The editor of one memory, changes to many, and the pickers of both."""
