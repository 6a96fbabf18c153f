"""Reads a secret key. No message shows any part of it."""

import re
from pathlib import Path

from msetbench.errors import UsageError
from msetbench.user_file import encoding_of, read_bytes

_HEX = re.compile(r"(?:0[xX])?((?:[0-9a-fA-F]{2})+)")


def _text(content: bytes) -> str | None:
    """The file without white space, if it is text."""
    encoding = encoding_of(content)
    try:
        text = "".join(content.decode(encoding).split())
    except UnicodeDecodeError:
        return None
    # Random bytes after a UTF-16 mark usually decode, but not to ASCII.
    return text if text.isprintable() and (text.isascii() or encoding != "utf-16") else None


def read_key(path: Path) -> bytes:
    """Text must be hex, and anything else is the key as it stands.

    Other text is refused because it is more often a mistyped key than a key, and would silently
    give another digest.
    """
    content = read_bytes(path, "a key")
    text = _text(content)
    if text is None:
        # Random bytes are one twelfth hex digits, so this is hex with an invisible character in it.
        if 4 * len(re.findall(rb"[0-9a-fA-F]", content)) > 3 * len(content.replace(b"\0", b"")) > 0:
            raise UsageError(f"the key file {path} has a stray character among its hex digits")
        return content
    if not text:
        raise UsageError(f"the key file {path} is empty")
    if not (found := _HEX.fullmatch(text)):
        raise UsageError(
            f"the key file {path} is text, so it must be an even number of hex digits and no more"
        )
    return bytes.fromhex(found[1])
