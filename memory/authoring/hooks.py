"""What this app adds to those below it."""

from memory.authoring import withdrawals
from memory.authoring.actions import keeping, successions, weights
from novaberg_admin.journal import actions

actions.companions += [keeping.accompany, successions.end_for_restored]
actions.followers += [weights.follow, withdrawals.follow]
