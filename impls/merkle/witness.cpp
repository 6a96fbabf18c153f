#include "merkle/witness.hpp"

namespace msb::merkle {
namespace {

/// Whether the bits of `key` lead from the root to the leaf of `found`. Each branch's hash covers
/// its position, so short of a collision they lead to one leaf only, whoever made the root.
bool leads_to(const Digest &root, const Digest &key, const Digest &found, ByteView steps) {
    if (steps.size() % step_bytes != 0) return false;
    Digest hash = leaf_hash(found);
    unsigned below = 8 * digest_bytes;
    for (; !steps.empty(); steps = steps.subspan(step_bytes)) {
        const uint8_t position = steps[0];
        if (position >= below) return false;
        below = position;
        // An index, as a jump on a hash's bit would be mispredicted half of the time.
        const std::array<const uint8_t *, 2> pair{hash.data(), &steps[1]};
        const size_t side = bit_of(key, position) ? 1 : 0;
        hash = branch_hash(position, pair[side], pair[1 - side]);
    }
    return hash == root;
}

} // namespace

bool proves_present(const Digest &root, const Digest &key, ByteView witness) {
    return leads_to(root, key, key, witness);
}

bool proves_absent(const Digest &root, const Digest &key, ByteView witness) {
    if (witness.size() < digest_bytes) return witness.empty() && root == empty_root;
    Digest found;
    std::memcpy(found.data(), witness.data(), digest_bytes);
    return found != key && leads_to(root, key, found, witness.subspan(digest_bytes));
}

} // namespace msb::merkle
