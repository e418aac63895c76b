"""Markdown from models and strangers' repos becomes trusted HTML here, and nowhere else."""

from dashboard.markdown.blocks import highlighted_lines
from dashboard.markdown.citations import Openable
from dashboard.markdown.parsing import PAGE_LINK, Section, page_references, sections
from dashboard.markdown.rendering import CodeLink, PageLink, Rendered, render

__all__ = [
    "PAGE_LINK",
    "CodeLink",
    "Openable",
    "PageLink",
    "Rendered",
    "Section",
    "highlighted_lines",
    "page_references",
    "render",
    "sections",
]
