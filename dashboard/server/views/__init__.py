"""The Connection screens: the only part of this package that uses the banks app or the mirror."""
