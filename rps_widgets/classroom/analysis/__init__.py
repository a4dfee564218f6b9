"""What a room's CSV file says about how the class played."""
