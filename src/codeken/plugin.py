"""What another package needs to add a language. These names are kept from release to release."""

from __future__ import annotations

from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined
from codeken.languages.registry import Entry

__all__ = ["Entry", "FileFacts", "Outline", "Outlined", "ParseLimits", "Role", "Symbol"]
