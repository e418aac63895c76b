"""Reports from other machines: sending them, checking them against the banks, and the grid."""
