"""Reading memories of all stores: filters, selections, facets and word search."""
