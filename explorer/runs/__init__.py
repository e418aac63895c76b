"""One exploration as a job: its options, caps, steps and report."""
