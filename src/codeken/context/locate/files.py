"""What sort of file each one is."""

from __future__ import annotations

from functools import cache
from typing import Final

from codeken.context.locate.task import Task
from codeken.core.config import Config
from codeken.core.testfiles import is_test
from codeken.languages.registry import NOT_CODE, language_name

SOURCE: Final = "source"
TEST: Final = "test"
OTHER: Final = "other"
"""Prose, data and looks."""


class Sorts:
    def __init__(self, config: Config) -> None:
        self.is_test = cache(lambda path: is_test(path, config))
        self.language = cache(lambda path: language_name(path, config.extensions))

    def of(self, path: str, language: str = "") -> str:
        return (
            OTHER if (language or self.language(path)) in NOT_CODE else TEST if self.is_test(path) else SOURCE
        )


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc"))


def is_asked_for(task: Task, path: str, sort: str) -> bool:
    if sort == OTHER:
        return task.is_about_docs if is_prose(path) else task.is_about_config
    return sort == TEST and task.is_about_tests
