__version__ = "0.1.0"
PROGRAM = "hindsight-dashboard"
