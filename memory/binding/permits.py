from memory.binding.actions.permits import why_not as why_not
