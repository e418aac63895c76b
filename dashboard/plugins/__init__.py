"""Reads the config files and installs of Hindsight's coding-agent plugins, by their own rules. Nothing here writes."""
