from memory.binding.actions import reword as reword
