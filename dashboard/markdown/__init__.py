"""Markdown from models and strangers' repos becomes trusted HTML here, and nowhere else."""

from dashboard.markdown.parsing import PAGE_LINK, Section, page_references, sections
from dashboard.markdown.rendering import CodeLink, PageLink, Rendered, render

__all__ = ["PAGE_LINK", "CodeLink", "PageLink", "Rendered", "Section", "page_references", "render", "sections"]
