"""Work outside a request: `queue.job` for what a curator starts, `routines.routine` for upkeep.

Both run in the worker, which knows those that an app's `hooks.py` imports.
"""
