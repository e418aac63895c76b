"""Where to change things: what history knows about the files."""

from explorer.survey.pages.builder import PageBuilder, RepoAnalysis


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    return []
