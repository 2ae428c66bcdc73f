"""The lists of entities, an entity's page, and the dialogs that change them."""
