"""What a plugin does with its settings: which bank it picks, what it ingests, and which settings are safe."""
