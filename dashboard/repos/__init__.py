"""Whether memory really works for each repo and agent, judged from the plugins' files and from the banks."""
