"""What this app adds to those below it."""

from memory.entities.fact_texts import follow_names
from novaberg_admin.journal.actions import followers

# First, so that the others see the facts that it rewords.
followers.insert(0, follow_names)
