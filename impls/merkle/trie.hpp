// A set of keys as a binary trie without one-child nodes, in which every node holds its hash.
#pragma once

#include "merkle/hashes.hpp"

namespace msb::merkle {

/// Sorts hashes and drops repeats, in linear time unless someone searched for close ones.
[[nodiscard]] std::vector<Digest> ascending(const std::vector<Digest> &keys);

class Trie {
    using Index = uint32_t;

  public:
    /// The branches that a key's bits lead through, from the root down, and the leaf at the end.
    /// Positions rise on the way down, so there are at most 256.
    struct Path {
        size_t depth = 0;
        std::array<Index, 8 * digest_bytes + 1> nodes;
    };

    Trie() = default;
    /// The keys must be strictly ascending.
    explicit Trie(std::span<const Digest> keys);

    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] const Digest &root() const { return size_ == 0 ? empty_root : hash(root_); }
    [[nodiscard]] bool contains(const Digest &key) const {
        return size_ != 0 && key_at(follow(key)) == key;
    }

    /// The trie must not be empty.
    [[nodiscard]] Path follow(const Digest &key) const;
    [[nodiscard]] const Digest &key_at(const Path &path) const {
        return leaves_[path.nodes[path.depth] & ~leaf_flag].key;
    }
    /// Writes a step for each branch of the path, from the leaf up.
    void write_steps(const Path &path, uint8_t *out) const;
    /// Writes all keys, ascending.
    void write_keys(uint8_t *out) const;

    /// These do nothing if the key is already there, or already gone.
    void insert(const Digest &key);
    void erase(const Digest &key);

  private:
    static constexpr Index leaf_flag = Index{1} << 31;

    struct Leaf {
        Digest hash;
        Digest key;
    };
    struct Branch {
        Digest hash;
        std::array<Index, 2> children;
        uint8_t position; ///< The first bit in which the keys below it differ
    };

    /// Nodes by number. Those given back are used again.
    template <class Node> class Pool {
      public:
        void reserve(size_t count) { nodes_.reserve(count); }
        Index put(const Node &node) {
            if (vacant_.empty()) {
                if (nodes_.size() == leaf_flag) throw std::bad_alloc();
                nodes_.push_back(node);
                return static_cast<Index>(nodes_.size() - 1);
            }
            const Index index = vacant_.back();
            vacant_.pop_back();
            nodes_[index] = node;
            return index;
        }
        void give_back(Index index) { vacant_.push_back(index); }
        Node &operator[](Index index) { return nodes_[index]; }
        const Node &operator[](Index index) const { return nodes_[index]; }

      private:
        std::vector<Node> nodes_;
        std::vector<Index> vacant_;
    };

    static bool is_leaf(Index node) { return (node & leaf_flag) != 0; }
    [[nodiscard]] const Digest &hash(Index node) const {
        return is_leaf(node) ? leaves_[node & ~leaf_flag].hash : branches_[node].hash;
    }
    [[nodiscard]] Index sibling(const Path &path, size_t level) const;
    Index new_leaf(const Digest &key);
    Index new_branch(uint8_t position, Index left, Index right);
    Index grow(std::span<const Digest> keys);
    void replace(const Path &path, size_t level, Index node);
    uint8_t *write_keys_below(Index node, uint8_t *out) const;

    Pool<Leaf> leaves_;
    Pool<Branch> branches_;
    Index root_ = 0;
    size_t size_ = 0;
};

} // namespace msb::merkle
