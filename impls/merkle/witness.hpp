// Checks witnesses against a root alone.
#pragma once

#include "merkle/hashes.hpp"

namespace msb::merkle {

/// A branch's position, then the hash of its other child.
inline constexpr size_t step_bytes = 1 + digest_bytes;

[[nodiscard]] bool proves_present(const Digest &root, const Digest &key, ByteView witness);
[[nodiscard]] bool proves_absent(const Digest &root, const Digest &key, ByteView witness);

} // namespace msb::merkle
