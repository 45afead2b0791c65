"""A module for each kind of item: its model, and its mapping to the graph and back."""
