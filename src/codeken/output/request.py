"""A command whose output is to be filtered, and how."""

from __future__ import annotations


class Request:
    def __init__(
        self,
        words: list[str],
        root: str,
        *,
        conversation: str = "",
        filter_name: str = "",
        is_raw: bool = False,
    ) -> None:
        self.words = words
        """Empty for text whose command is unknown."""
        self.root = root
        """Empty outside a repository."""
        self.conversation = conversation
        self.filter_name = filter_name
        """The filter to use, whatever the command."""
        self.is_raw = is_raw
