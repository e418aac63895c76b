"""A scan: reads the plugins' files and the banks, and sorts what they hold into cases."""
