"""The bank screens, a module for each tab."""
