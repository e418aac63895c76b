"""The home page: the first steps, what needs attention, the repos, and the banks that have no repo."""
