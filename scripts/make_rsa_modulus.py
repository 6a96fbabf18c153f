#!/usr/bin/env python3
"""Prints, in hex, a product of two random safe primes of equal length, and forgets the primes.

The primes pass from `openssl prime` through a pipe into this process. They are never printed or
written to a file. Nothing in the output proves that: to need no trust, run it yourself.
"""

import argparse
import secrets
import shutil
import subprocess

ROUNDS = 32


def passes_miller_rabin(number: int) -> bool:
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for _ in range(ROUNDS):
        power = pow(2 + secrets.randbelow(number - 3), (number - 1) >> twos, number)
        if power != 1 and all(pow(power, 1 << i, number) != number - 1 for i in range(twos)):
            return False
    return True


def safe_prime(bits: int) -> int:
    """Checked here as well, because nobody can check it once it is forgotten."""
    command = ["openssl", "prime", "-generate", "-safe", "-hex", "-bits", str(bits)]
    prime = int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout, 16)
    if prime.bit_length() != bits or not all(map(passes_miller_rabin, (prime, prime // 2))):
        raise SystemExit(f"openssl did not give a safe prime of {bits} bits")
    return prime


def modulus(bits: int) -> int:
    while True:
        p, q = safe_prime(bits // 2), safe_prime(bits // 2)
        # Fermat's method factors a product of close primes.
        if (p * q).bit_length() == bits and abs(p - q).bit_length() > bits // 2 - 100:
            return p * q


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bits", type=int, help="the length of the modulus, such as 2048")
    bits = parser.parse_args().bits
    if bits < 256 or bits % 16:
        parser.error(f"bits must be a multiple of 16 and at least 256, not {bits}")
    if not shutil.which("openssl"):
        parser.error("the openssl command is not installed")
    print(f"{modulus(bits):x}")


if __name__ == "__main__":
    main()
