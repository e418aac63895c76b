"""A console for the three tools that agents have: recall, reflect and retain."""
