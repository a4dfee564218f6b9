"""The third step: the best eight play each other, and the class watches the finale."""
