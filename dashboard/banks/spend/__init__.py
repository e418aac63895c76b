"""What the server spends on its language model: collecting it, showing it and reining it in."""
