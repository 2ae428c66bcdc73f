"""What this app adds to those below it."""

from memory.authoring import withdrawals
from memory.authoring.actions import keeping, successions, weights
from novaberg_admin.journal import actions
from novaberg_admin.web import slots

actions.companions += [keeping.accompany, successions.end_for_restored]
actions.followers += [weights.follow, withdrawals.follow]
slots.fill("sidebar-top", "authoring/slots/add.html")
slots.fill("memory-actions", "authoring/slots/memory_actions.html")
slots.fill("memory-status", "authoring/slots/succession.html")
slots.fill("memory-keeping", "authoring/slots/keeping.html")
slots.fill("bulk-actions", "authoring/slots/bulk.html")
