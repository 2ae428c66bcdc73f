"""What this app adds to those below it."""

import memory.conversations.index
