"""Tags for templates that show entities and facts."""
