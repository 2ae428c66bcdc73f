"""What is known of the world: themes, facts and objects, and where an entity is mentioned."""
