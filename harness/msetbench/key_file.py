"""Reads a secret key. No message shows any part of it."""

import codecs
import re
from pathlib import Path

from msetbench.errors import UsageError

MOST_BYTES = 1 << 16
_HEX = re.compile(r"(?:0[xX])?((?:[0-9a-fA-F]{2})+)")


def _text(content: bytes) -> str | None:
    """The file without white space, if it is text."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = "".join(content.decode("utf-16" if wide else "utf-8-sig").split())
    except UnicodeDecodeError:
        return None
    # Random bytes after a UTF-16 mark usually decode, but not to ASCII.
    return text if text.isprintable() and (text.isascii() or not wide) else None


def read_key(path: Path) -> bytes:
    """Text must be hex, and anything else is the key as it stands.

    Other text is refused because it is more often a mistyped key than a key, and would silently
    give another digest.
    """
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MOST_BYTES:
        raise UsageError(f"the key file {path} has over {MOST_BYTES >> 10} KiB")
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
