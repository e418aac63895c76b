"""The frameworks that a repo's tests use, from a sample of them."""

import re
from collections import Counter

from explorer.survey.code.inventory import Inventory

SAMPLED_TESTS = 24
_FRAMEWORKS = {
    name: re.compile(pattern)
    for name, pattern in {
        "pytest": r"import pytest|from pytest",
        "unittest": r"unittest\.TestCase|from unittest import .*TestCase",
        "Django's test cases": r"from django\.test",
        "Hypothesis": r"from hypothesis",
        "Vitest": r"from ['\"]vitest|vi\.(?:fn|mock)",
        "Jest": r"jest\.(?:fn|mock)|@jest/",
        "Node's test runner": r"node:test",
        "SuperTest": r"supertest",
        "Playwright": r"@playwright/|from playwright",
        "Go's `testing` package": r"\*testing\.T",
        "testify": r"stretchr/testify",
        "Rust's `#[test]`": r"#\[test\]",
        "JUnit 5": r"org\.junit\.jupiter",
        "JUnit 4": r"org\.junit\.Test",
        "Mockito": r"org\.mockito",
        "AssertJ": r"org\.assertj",
        "Truth": r"common\.truth",
        "xUnit": r"\[(?:Fact|Theory)\]",
        "NUnit": r"NUnit\.",
        "MSTest": r"\[TestMethod\]",
        "GoogleTest": r"gtest/gtest",
        "Catch2": r"catch2?[/.]h?",
        "RSpec": r"RSpec\.|spec_helper",
        "PHPUnit": r"PHPUnit\\",
        "Pest": r"use function Pest\\|(?m:^uses\()",
        "Kotest": r"io\.kotest",
        "`kotlin.test`": r"import kotlin\.test",
        "MockK": r"io\.mockk",
        "XCTest": r"import XCTest",
        "Swift Testing": r"(?m)^import Testing$",
        "Quick": r"(?m)^import Quick$",
        "Minitest": r"Minitest|minitest/",
    }.items()
}


def frameworks(inventory: Inventory, tests: list[str]) -> tuple[int, list[tuple[str, int, str, int]]]:
    """How many test files were sampled, and for each framework in them: its files, and the first with its line."""
    sample = tests[:: len(tests) // SAMPLED_TESTS + 1]
    counts: Counter[str] = Counter()
    first: dict[str, tuple[str, int]] = {}
    for path, data in inventory.snapshot.read_many(sample, limit=6000):
        source = data.decode(errors="replace")
        for name, pattern in _FRAMEWORKS.items():
            if match := pattern.search(source):
                counts[name] += 1
                first.setdefault(name, (path, source.count("\n", 0, match.start()) + 1))
    return len(sample), [(name, files, *first[name]) for name, files in counts.most_common(4)]
