"""Two seats, sealed throws, and the first to so many wins."""
