"""Principal components, distances and clustering."""
