from novaberg_admin.web import slots

slots.fill("selected-memories", "binding/bulk.html")
