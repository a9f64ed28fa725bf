"""Bytes to text, however the file was saved."""

from __future__ import annotations

import codecs
import re

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")

# Like git, judge a file by its start.
_SAMPLE_BYTES = 8192
# Decoding binary data with replacements is slow, so wide encodings are tried on less.
_WIDE_SAMPLE_BYTES = 512
_CONTROL_CHARACTER = r"[\x00-\x08\x0e-\x19\x1c-\x1f]"
_CODING_COOKIE = rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"

# Stray bytes, as `surrogateescape` hands them over, read as cp1252, or as latin-1 in its five gaps.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)
}


def decode(data: bytes) -> str | None:
    """The text of a file with LF line ends and no byte order mark, or None if it is binary."""
    text = _characters(data)
    if text is None:
        return None
    # Source code may hold a literal NUL in a string, where SQLite would end the text.
    text = text.replace("\0", "\ufffd")
    if "\r" not in text:
        return text
    # In a file that has LFs, a lone CR is content: git does not count it as a line either.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def spellings(text: str) -> list[str]:
    """The text, and its look-alike with accents joined to their letters, or apart as macOS has them."""
    if text.isascii():
        return [text]
    from unicodedata import normalize

    return list(dict.fromkeys([text, normalize("NFC", text), normalize("NFD", text)]))


def _characters(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            text = data.decode(encoding, "replace")
            return None if _looks_binary(text) else text
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.find(0, 0, _SAMPLE_BYTES) >= 0:
        return _wide_without_mark(data) or _utf8_with_a_few_nuls(data)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        text = _by_cookie(data) or data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)
        return None if _looks_binary(text) else text


def _wide_without_mark(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by reading as mostly ASCII, as source code does."""
    for encoding in _WIDE_ENCODINGS:
        sample = data[:_WIDE_SAMPLE_BYTES].decode(encoding, "replace")
        mostly_ascii = len(sample.encode("ascii", "ignore")) * 2 > len(sample)
        if mostly_ascii and not _looks_binary(sample):
            return data.decode(encoding, "replace")
    return None


def _utf8_with_a_few_nuls(data: bytes) -> str | None:
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return None if _looks_binary(text) else text


def _by_cookie(data: bytes) -> str | None:
    cookie = re.match(_CODING_COOKIE, data[:_SAMPLE_BYTES])
    if cookie is None:
        return None
    try:
        text = data.decode(cookie[1].decode("ascii"))
        text.encode("utf-8")  # Codecs such as unicode_escape can yield lone surrogates.
    except (LookupError, ValueError):
        return None
    # A wide or EBCDIC encoding cannot be right, since the cookie itself was readable as ASCII.
    return text if "coding" in text[:_SAMPLE_BYTES] else None


def _looks_binary(text: str) -> bool:
    sample = text[:_SAMPLE_BYTES]
    return len(re.findall(_CONTROL_CHARACTER, sample)) * 100 > len(sample)
