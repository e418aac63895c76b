"""How it works: the calls from an entry point to storage."""

from explorer.survey.pages.builder import PageBuilder, RepoAnalysis


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    return []
