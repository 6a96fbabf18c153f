// The Merkle accumulator. docs/schemes/merkle.md defines it.
#include "accumulator/saved.hpp"
#include "common/describe.hpp"
#include "merkle/trie.hpp"
#include "merkle/witness.hpp"

#include <openssl/crypto.h>

#include <algorithm>

namespace {

using namespace msb;
using namespace msb::merkle;

constexpr const char *scheme_id = "merkle-sha256";

class State {
  public:
    State(sdk::Host, const sdk::Params &) {}

    void build(const sdk::Call &call) {
        trie_ = Trie(ascending(keys_of(call)));
        decoded_.reset();
    }

    void digest(const sdk::Call &call) const { call.write(0, root()); }

    void witness(const sdk::Call &call) const {
        require_members("witness");
        for (size_t i = 0; i < call.count(); ++i) {
            const Digest key = key_of(call.item(i));
            if (trie_.size() == 0) throw sdk::BadInput("only a member has a witness");
            const Trie::Path path = trie_.follow(key);
            if (trie_.key_at(path) != key) throw sdk::BadInput("only a member has a witness");
            trie_.write_steps(path, call.output(i, path.depth * step_bytes).data());
        }
    }

    void witness_absent(const sdk::Call &call) const {
        require_members("witness-absent");
        for (size_t i = 0; i < call.count(); ++i) {
            if (trie_.size() == 0) {
                call.write(i, {});
                continue;
            }
            const Digest key = key_of(call.item(i));
            const Trie::Path path = trie_.follow(key);
            const Digest &found = trie_.key_at(path);
            if (found == key) throw sdk::BadInput("a member has no witness of absence");
            const ByteSpan out = call.output(i, digest_bytes + path.depth * step_bytes);
            trie_.write_steps(path, std::ranges::copy(found, out.data()).out);
        }
    }

    template <auto Proves> void verify(const sdk::Call &call) const {
        for (size_t i = 0; i < call.count(); ++i) {
            call.verdict(i, Proves(root(), key_of(call.item(i)), call.extra(i)));
        }
    }

    void add(const sdk::Call &call) {
        require_members("add");
        for (size_t i = 0; i < call.count(); ++i) trie_.insert(key_of(call.item(i)));
    }

    void remove(const sdk::Call &call) {
        require_members("remove");
        const std::vector<Digest> keys = keys_of(call);
        for (const Digest &key : keys) {
            if (!trie_.contains(key)) throw sdk::BadInput("only a member can be removed");
        }
        for (const Digest &key : keys) trie_.erase(key);
    }

    void decode(const sdk::Call &call) {
        const ByteView value = call.only_item();
        if (value.size() != digest_bytes) {
            throw sdk::BadInput("a value has 32 bytes, not " + std::to_string(value.size()));
        }
        decoded_ = digest_at(value, 0);
        trie_ = Trie();
    }

    void save(const sdk::Call &call) const {
        const ByteSpan body =
            accumulator::Envelope::reserve(call, header_bytes + trie_.size() * digest_bytes);
        body[0] = decoded_ ? value_only : with_members;
        trie_.write_keys(std::ranges::copy(root(), &body[1]).out);
        envelope_.seal(body);
    }

    void load(const sdk::Call &call) {
        const ByteView body = envelope_.open(call.only_item());
        if (body.size() < header_bytes) refuse_saved("has no value");
        if (body[0] > with_members) refuse_saved("has unknown contents");
        const ByteView records = body.subspan(header_bytes);
        if (records.size() % digest_bytes != 0 || (body[0] == value_only && !records.empty())) {
            refuse_saved("has a length that does not fit its contents");
        }
        std::vector<Digest> keys(records.size() / digest_bytes);
        for (size_t i = 0; i < keys.size(); ++i) keys[i] = digest_at(records, i * digest_bytes);
        if (std::ranges::adjacent_find(keys, std::greater_equal<>()) != keys.end()) {
            refuse_saved("has members that are repeated or out of order");
        }
        Trie trie(keys);
        const Digest value = digest_at(body, 1);
        if (body[0] == with_members && trie.root() != value) {
            refuse_saved("has a value that does not fit its members");
        }
        trie_ = std::move(trie);
        decoded_ = body[0] == value_only ? std::optional(value) : std::nullopt;
    }

    /// Each result goes into the next message, as it does on the way up a witness.
    static void bare_call(State &, const sdk::Call &call) {
        Digest hash{};
        for (size_t i = 0; i < call.count(); ++i) {
            hash = branch_hash(0, hash.data(), empty_root.data());
        }
        call.write(0, hash);
    }

    static void bare_hash(State &, const sdk::Call &call) {
        const std::array<uint8_t, 128> message{};
        Digest hash{};
        for (size_t i = 0; i < call.count(); ++i) hash = key_of(message);
        call.write(0, hash);
    }

  private:
    static constexpr uint8_t value_only = 0;
    static constexpr uint8_t with_members = 1;
    static constexpr size_t header_bytes = 1 + digest_bytes;

    static Digest digest_at(ByteView bytes, size_t offset) {
        Digest digest;
        std::memcpy(digest.data(), &bytes[offset], digest_bytes);
        return digest;
    }

    static std::vector<Digest> keys_of(const sdk::Call &call) {
        std::vector<Digest> keys(call.count());
        for (size_t i = 0; i < keys.size(); ++i) keys[i] = key_of(call.item(i));
        return keys;
    }

    [[noreturn]] static void refuse_saved(const std::string &fault) {
        throw sdk::BadInput("the saved state " + fault);
    }

    void require_members(const char *operation) const {
        if (decoded_) {
            throw sdk::BadInput(std::string(operation) +
                                " needs the members, and a decoded state has none");
        }
    }

    [[nodiscard]] const Digest &root() const { return decoded_ ? *decoded_ : trie_.root(); }

    accumulator::Envelope envelope_{scheme_id, {}};
    Trie trie_;
    std::optional<Digest> decoded_; ///< The value, when the members are unknown
};

sdk::Impl openssl() {
    return sdk::ImplOf<State>("openssl", "A binary trie in memory, hashed one node at a time")
        .operation<&State::build>("build")
        .operation<&State::digest>("digest")
        .operation<&State::witness>("witness")
        .operation<&State::witness>("witness-all", {.flags = MSB_OP_WHOLE_SET | MSB_OP_MEMBERS,
                                                    .summary = "Copies every path out of the trie",
                                                    .same_as = "witness"})
        .operation<&State::verify<proves_present>>("verify")
        .operation<&State::witness_absent>("witness-absent")
        .operation<&State::verify<proves_absent>>("verify-absent")
        .operation<&State::add>("add")
        .operation<&State::remove>("remove")
        .operation<&State::decode>("decode")
        .operation<&State::save>("save")
        .operation<&State::load>("load")
        .operation<&State::bare_call>(
            "bare-call", {.flags = MSB_OP_PROBE,
                          .summary = "The hash of one branch, of which verify does about log2 n"})
        .operation<&State::bare_hash>("bare-hash",
                                      {.flags = MSB_OP_PROBE, .summary = "SHA-256 of 128 bytes"});
}

sdk::Plugin describe() {
    sdk::Scheme scheme{
        .id = scheme_id,
        .kind = MSB_KIND_ACCUMULATOR,
        .summary = "Merkle tree in the shape of a binary trie on the members' SHA-256 hashes",
        .family = "merkle",
        .source = "Merkle's hash tree, in the shape of Morrison's PATRICIA trie",
        .security_bits = 128,
        .assumption = "SHA-256 is collision resistant",
        .caveats = {"A witness grows with the set: about 33 log2 n bytes.",
                    "Any change to the set makes every witness stale. add and remove update the "
                    "tree, from which new witnesses are copied.",
                    "A witness reveals hashes of other members."},
        .digest_bytes = digest_bytes,
        .properties = {{"hash", "sha256"}},
        .impls = {openssl()}};
    return {.name = "merkle",
            .schemes = {std::move(scheme)},
            .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
