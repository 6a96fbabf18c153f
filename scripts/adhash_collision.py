#!/usr/bin/env python3
"""Finds two multisets with the same unkeyed AdHash digest, and checks them with `msetbench digest`.

This is the lattice attack of Maitin-Shepard, Tibouchi and Aranha, "Elliptic Curve Multiset Hash".
The vectors of multiplicities that hash d elements to zero form a lattice of volume 2^n, in which
LLL finds one with entries of about 1.02^d 2^(n/d). Its positive and negative parts collide.
"""

import argparse
import hashlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path


class AttackError(Exception):
    """The attack could not be carried through."""


def term(element: bytes, bits: int) -> int:
    """The element hash, for an element below 127 bytes and an output above 64."""
    blocks = (hashlib.blake2b(bytes([0, i]) + element).digest() for i in range(bits // 512 + 1))
    return int.from_bytes(b"".join(blocks), "little") % (1 << bits)


def kernel_basis(terms: list[int], bits: int) -> list[list[int]]:
    """A basis of the x with sum(x[i] terms[i]) = 0 mod 2^bits. The first term must be odd."""
    modulus, count = 1 << bits, len(terms)
    inverse = pow(terms[0], -1, modulus)
    rows = [[modulus] + [0] * (count - 1)]
    for i in range(1, count):
        rows.append([-terms[i] * inverse % modulus] + [int(i == j) for j in range(1, count)])
    return rows


def run(command: list[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise AttackError(f"{shlex.join(command)} failed with status {done.returncode}")
    return done.stdout


def reduced(basis: list[list[int]]) -> list[list[int]]:
    matrix = "[" + "".join("[" + " ".join(map(str, row)) + "]\n" for row in basis) + "]"
    rows = re.findall(r"\[([^][]+)\]", run(["fplll", "-a", "lll"], matrix))
    return [[int(entry) for entry in row.split()] for row in rows]


def relation(bits: int, count: int) -> dict[bytes, int]:
    """Signed multiplicities, not all zero, whose digest is that of the empty multiset."""
    elements = [f"element {i}".encode() for i in range(count)]
    elements.sort(key=lambda element: term(element, bits) % 2 == 0)
    basis = reduced(kernel_basis([term(element, bits) for element in elements], bits))
    best = min(basis, key=lambda row: max(map(abs, row)))
    if (size := max(map(abs, best)).bit_length()) > 63:
        raise AttackError(f"the multiplicities found have {size} bits, over 63: raise --elements")
    return dict(zip(elements, best, strict=True))


def attack(bits: int, count: int, out: Path, msetbench: list[str]) -> None:
    digest = [*msetbench, "digest", "--scheme", f"adhash-{bits}", "--format", "counts"]
    run(digest)  # A size that is no scheme should fail now, not after the reduction.
    found = relation(bits, count)
    out.mkdir(parents=True, exist_ok=True)
    digests = set()
    for name, sign in (("left.counts", 1), ("right.counts", -1)):
        lines = [f"{sign * n} {element.hex()}\n" for element, n in found.items() if sign * n > 0]
        (out / name).write_text("".join(lines))
        digests.add(run([*digest, str(out / name)]).split()[0])
        print(f"{out / name}: {len(lines)} distinct elements")
    if len(digests) != 1:
        raise AttackError("msetbench gives the two multisets different digests")
    largest = max(map(abs, found.values())).bit_length()
    print(f"With multiplicities of up to {largest} bits, both have the adhash-{bits} digest")
    print(digests.pop())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for left.counts and right.counts")
    parser.add_argument("--bits", type=int, default=1664, help="AdHash's size (default: 1664)")
    parser.add_argument(
        "--elements", type=int, help="more give smaller multiplicities (default: bits / 50)"
    )
    parser.add_argument(
        "--msetbench",
        type=shlex.split,
        default=[str(Path(__file__).with_name("msetbench"))],
        help="the command that checks the result (default: this checkout's)",
    )
    args = parser.parse_args()
    count = args.bits // 50 if args.elements is None else args.elements
    if count < 2:
        parser.error(f"the attack needs at least 2 elements, not {count}")
    if shutil.which("fplll") is None:
        parser.error("fplll is not installed: Debian has it in fplll-tools")
    # The lattice is passed in decimal, and large sizes exceed Python's default limit on that.
    sys.set_int_max_str_digits(0)
    try:
        attack(args.bits, count, args.out, args.msetbench)
    except (AttackError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
