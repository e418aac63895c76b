"""Documentation: the repo's own documents."""

from explorer.survey.pages.builder import PageBuilder, RepoAnalysis


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    return []
