#include "merkle/trie.hpp"

#include "merkle/witness.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace msb::merkle {
namespace {

/// The keys must differ.
uint8_t first_difference(const Digest &a, const Digest &b) {
    size_t i = 0;
    while (a[i] == b[i]) ++i;
    return static_cast<uint8_t>(8 * i + std::countl_zero(static_cast<uint8_t>(a[i] ^ b[i])));
}

} // namespace

std::vector<Digest> ascending(const std::vector<Digest> &keys) {
    // With more buckets than keys, few buckets have anything left to compare.
    const int bits = std::min(static_cast<int>(std::bit_width(keys.size())), 32);
    const auto bucket = [bits](const Digest &key) {
        return uint64_t{accumulator::load_big_endian<uint32_t>(key.data())} >> (32 - bits);
    };
    std::vector<size_t> starts((size_t{1} << bits) + 1);
    for (const Digest &key : keys) ++starts[bucket(key)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Digest> sorted(keys.size());
    for (const Digest &key : keys) sorted[--starts[bucket(key)]] = key;
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
        if (starts[i + 1] - starts[i] > 1) {
            std::sort(sorted.data() + starts[i], sorted.data() + starts[i + 1]);
        }
    }
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    return sorted;
}

Trie::Trie(std::span<const Digest> keys) : size_(keys.size()) {
    // Without spare room, the first insertion would copy every node.
    const size_t room = keys.size() + keys.size() / 8 + 1;
    leaves_.reserve(room);
    branches_.reserve(room);
    if (!keys.empty()) root_ = grow(keys);
}

Trie::Index Trie::new_leaf(const Digest &key) {
    return leaves_.put({leaf_hash(key), key}) | leaf_flag;
}

Trie::Index Trie::new_branch(uint8_t position, Index left, Index right) {
    return branches_.put(
        {branch_hash(position, hash(left).data(), hash(right).data()), {left, right}, position});
}

Trie::Index Trie::grow(std::span<const Digest> keys) {
    if (keys.size() == 1) return new_leaf(keys[0]);
    // Sorted keys all share what the first and the last share.
    const uint8_t position = first_difference(keys.front(), keys.back());
    const auto middle = std::ranges::partition_point(
        keys, [position](const Digest &key) { return !bit_of(key, position); });
    const Index left = grow({keys.begin(), middle});
    return new_branch(position, left, grow({middle, keys.end()}));
}

Trie::Path Trie::follow(const Digest &key) const {
    Path path;
    Index node = root_;
    while (!is_leaf(node)) {
        path.nodes[path.depth++] = node;
        const Branch &branch = branches_[node];
        node = branch.children[bit_of(key, branch.position) ? 1 : 0];
    }
    path.nodes[path.depth] = node;
    return path;
}

/// The child of the branch at `level` that the path does not take.
Trie::Index Trie::sibling(const Path &path, size_t level) const {
    const auto &children = branches_[path.nodes[level]].children;
    return children[0] ^ children[1] ^ path.nodes[level + 1];
}

void Trie::write_steps(const Path &path, uint8_t *out) const {
    for (size_t level = path.depth; level-- > 0; out += step_bytes) {
        out[0] = branches_[path.nodes[level]].position;
        std::memcpy(out + 1, hash(sibling(path, level)).data(), digest_bytes);
    }
}

uint8_t *Trie::write_keys_below(Index node, uint8_t *out) const {
    if (is_leaf(node)) return std::ranges::copy(leaves_[node & ~leaf_flag].key, out).out;
    for (const Index child : branches_[node].children) out = write_keys_below(child, out);
    return out;
}

void Trie::write_keys(uint8_t *out) const {
    if (size_ != 0) write_keys_below(root_, out);
}

/// Puts `node` in place of the path's node at `level`, and hashes the branches above it again.
void Trie::replace(const Path &path, size_t level, Index node) {
    if (level == 0) {
        root_ = node;
        return;
    }
    auto &children = branches_[path.nodes[level - 1]].children;
    children[children[0] == path.nodes[level] ? 0 : 1] = node;
    while (level-- > 0) {
        Branch &branch = branches_[path.nodes[level]];
        branch.hash = branch_hash(branch.position, hash(branch.children[0]).data(),
                                  hash(branch.children[1]).data());
    }
}

void Trie::insert(const Digest &key) {
    if (size_ == 0) {
        root_ = new_leaf(key);
        size_ = 1;
        return;
    }
    const Path path = follow(key);
    if (key_at(path) == key) return;
    // No member shares a longer prefix with the key than the one that its bits lead to. The new
    // branch goes above the first node whose keys all share the bit in which those two differ.
    const uint8_t position = first_difference(key, key_at(path));
    size_t level = 0;
    while (level < path.depth && branches_[path.nodes[level]].position < position) ++level;
    const Index leaf = new_leaf(key);
    const Index rest = path.nodes[level];
    replace(path, level,
            bit_of(key, position) ? new_branch(position, rest, leaf)
                                  : new_branch(position, leaf, rest));
    ++size_;
}

void Trie::erase(const Digest &key) {
    if (size_ == 0) return;
    const Path path = follow(key);
    if (key_at(path) != key) return;
    if (path.depth > 0) {
        const size_t parent = path.depth - 1;
        replace(path, parent, sibling(path, parent));
    }
    --size_;
    // Last, so that running out of memory here wastes a node and breaks nothing.
    leaves_.give_back(path.nodes[path.depth] & ~leaf_flag);
    if (path.depth > 0) branches_.give_back(path.nodes[path.depth - 1]);
}

} // namespace msb::merkle
