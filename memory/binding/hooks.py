from memory.binding.actions import orders
from novaberg_admin.journal import actions
from novaberg_admin.web import slots

slots.fill("selected-memories", "binding/bulk.html")
actions.companions.append(orders.end_for_restored)
