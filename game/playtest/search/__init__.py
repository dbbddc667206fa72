"""Finding where a player can go: aimed tries from the reached patches, and the graph of those that worked."""
