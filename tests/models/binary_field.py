"""Binary fields on plain integers, bit i being the coefficient of z^i. Addition is ^."""


class BinaryField:
    """GF(2^m) for odd m, modulo the polynomial with these exponents."""

    def __init__(self, m, *taps):
        self.m = m
        self.taps = (*taps, 0)
        self.modulus = sum(1 << e for e in (m, *self.taps))
        self.size = (m + 7) // 8
        self.mask = (1 << m) - 1

    def reduce(self, a):
        while high := a >> self.m:
            a &= self.mask
            for tap in self.taps:
                a ^= high << tap
        return a

    def multiply(self, a, b):
        multiples = [0]
        for i in range(4):
            multiples += [entry ^ a << i for entry in multiples]
        product = 0
        for digit in f"{b:x}":
            product = product << 4 ^ multiples[int(digit, 16)]
        return self.reduce(product)

    def square(self, a):
        return self.reduce(int(f"{a:b}", 4))

    def inverse(self, a):
        """By the extended Euclidean algorithm."""
        assert a
        b, a_factor, b_factor = self.modulus, 1, 0
        while a != 1:
            shift = a.bit_length() - b.bit_length()
            if shift < 0:
                a, b, a_factor, b_factor, shift = b, a, b_factor, a_factor, -shift
            a ^= b << shift
            a_factor ^= b_factor << shift
        return self.reduce(a_factor)

    def half_trace(self, a):
        total = a
        for _ in range(self.m // 2):
            a = self.square(self.square(a))
            total ^= a
        return total

    def trace(self, a):
        total = 0
        for _ in range(self.m):
            total ^= a
            a = self.square(a)
        return total

    solve = half_trace


class QuadraticExtension:
    """a0 + a1 u with u^2 = u + 1, held as the integer whose bytes are a0's and then a1's."""

    def __init__(self, base):
        self.base = base
        self.size = 2 * base.size
        self.u = 1 << 8 * base.size
        self.mask = self.join(base.mask, base.mask)

    def join(self, a0, a1):
        return a0 + a1 * self.u

    def split(self, a):
        return a % self.u, a // self.u

    def multiply(self, a, b):
        (a0, a1), (b0, b1), times = self.split(a), self.split(b), self.base.multiply
        high = times(a1, b1)
        return self.join(times(a0, b0) ^ high, times(a0, b1) ^ times(a1, b0) ^ high)

    def square(self, a):
        return self.multiply(a, a)

    def inverse(self, a):
        a0, a1 = self.split(a)
        conjugate = self.join(a0 ^ a1, a1)
        return self.multiply(conjugate, self.base.inverse(self.multiply(a, conjugate)))

    def trace(self, a):
        return self.base.trace(self.split(a)[1])

    def solve(self, a):
        a0, a1 = self.split(a)
        s = self.base.half_trace(a1)
        d = s ^ a1 ^ a0
        return self.join(self.base.half_trace(d), s ^ self.base.trace(d))
