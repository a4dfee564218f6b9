"""A module for each learning system, which recognises its own download and gradebook."""
