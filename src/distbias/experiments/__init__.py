"""What the paper asks, and what we do: distances, accuracy, correlation, significance, claims."""
