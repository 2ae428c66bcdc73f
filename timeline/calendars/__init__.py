"""Calendar files: reading, planning and carrying out an import, and the export."""
