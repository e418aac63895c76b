"""File guides: what each source file defines."""

from explorer.survey.pages.builder import PageBuilder, RepoAnalysis


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    return []
