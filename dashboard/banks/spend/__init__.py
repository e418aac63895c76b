"""What the server spends on its language model: recording it, showing it and limiting it."""
