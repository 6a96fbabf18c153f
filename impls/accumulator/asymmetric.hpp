// Benaloh and de Mare's accumulator over any group: the value is a base raised to each member's
// exponent in turn, and a member's witness is the same with that member left out.
//
// A Group has a constructor (const Params &, arguments of its own...), a movable type Element, and:
//   Bytes public_parameters()                 What a saved state must agree on besides the scheme
//   Element base(), copy(element)
//   void raise_vartime(element, exponent)     In place
//   void set_exponent(exponent), const Element &bare_call(element)
//                                             The library's part of raise_vartime, on its own
//   void bare_hash(item, out)                 Writes at most Hash::max_bytes
//   bool equal(a, b)
//   size_t exponent_bytes(), value_bytes(), witness_bytes()
//   void exponent_of(item, out)               Big-endian, of exponent_bytes()
//   bool is_exponent(bytes)                   Whether it has the form that exponent_of gives
//   void write_value(element, out), write_witness(element, out)
//   Element read_value(bytes)                 Throws BadInput
//   bool read_witness(bytes, element)         False if malformed; cheap beside raise_vartime
#pragma once

#include "accumulator/hash.hpp"
#include "accumulator/saved.hpp"

#include <algorithm>
#include <map>

namespace msb::accumulator {

template <class Group> class Asymmetric {
  public:
    template <class... Args>
    Asymmetric(sdk::Host, const sdk::Params &params, const std::string &id, const Args &...args)
        : group_(params, args...), envelope_(id, group_.public_parameters()), value_(group_.base()),
          candidate_(group_.base()), exponent_(group_.exponent_bytes()) {}

    void build(const sdk::Call &call) {
        std::vector<Bytes> members = exponents_of(call);
        Element value = raised(group_.base(), members);
        hold(std::move(members), std::move(value), {});
    }

    void digest(const sdk::Call &call) {
        group_.write_value(value_, call.output(0, group_.value_bytes()));
    }

    /// Never reads `witnesses_`, so that its cost does not depend on the calls before it.
    void witness(const sdk::Call &call) {
        require_members("witness");
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteSpan out = call.output(i, group_.witness_bytes());
            group_.write_witness(witness_of(member_exponent(call.item(i))), out);
        }
    }

    /// Starts from the base too.
    void witness_all(const sdk::Call &call) {
        require_members("witness-all");
        std::vector<Bytes> wanted;
        std::vector<ByteSpan> outputs;
        for (size_t i = 0; i < call.count(); ++i) {
            outputs.push_back(call.output(i, group_.witness_bytes()));
            wanted.push_back(member_exponent(call.item(i)));
        }
        const std::vector<Bytes> distinct = as_set(wanted);
        const Witnesses found =
            all_witnesses(raised(group_.base(), members_without(distinct)), distinct);
        for (size_t i = 0; i < wanted.size(); ++i) {
            group_.write_witness(found.at(wanted[i]), outputs[i]);
        }
    }

    void verify(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            call.verdict(i, accepts(call.item(i), call.extra(i)));
        }
    }

    void prepare(const sdk::Call &) {
        require_members("prepare");
        witnesses_ = all_witnesses(group_.base(), members_);
    }

    /// Leaves every member, old or new, with an up-to-date witness.
    void add(const sdk::Call &call) {
        require_members("add");
        std::vector<Bytes> fresh = exponents_of(call);
        std::erase_if(fresh, [&](const Bytes &each) { return is_member(each); });
        if (fresh.empty()) return;
        if (witnesses_.empty()) prepare(call);

        for (auto &[member, held] : witnesses_) held = raised(std::move(held), fresh);
        witnesses_.merge(all_witnesses(group_.copy(value_), fresh));
        value_ = raised(std::move(value_), fresh);
        members_.insert(members_.end(), fresh.begin(), fresh.end());
        std::ranges::sort(members_, Less{});
    }

    /// Rebuilds the value, and the witnesses if the state holds them.
    void remove(const sdk::Call &call) { rebuild_without(leaving(call, "remove")); }

    void decode(const sdk::Call &call) {
        value_ = group_.read_value(call.only_item());
        members_.clear();
        witnesses_.clear();
        knows_members_ = false;
    }

    void save(const sdk::Call &call) {
        const Contents contents = !knows_members_      ? Contents::value
                                  : witnesses_.empty() ? Contents::members
                                                       : Contents::witnesses;
        const ByteSpan body = Envelope::reserve(call, 1 + group_.value_bytes() +
                                                          members_.size() * record_bytes(contents));
        ByteSpan rest = body;
        take(rest, 1)[0] = static_cast<uint8_t>(contents);
        group_.write_value(value_, take(rest, group_.value_bytes()));
        for (const Bytes &member : members_) {
            std::ranges::copy(member, take(rest, member.size()).data());
            if (contents == Contents::witnesses) {
                group_.write_witness(witnesses_.at(member), take(rest, group_.witness_bytes()));
            }
        }
        envelope_.seal(body);
    }

    void load(const sdk::Call &call) {
        ByteView rest = envelope_.open(call.only_item());
        if (rest.size() < 1 + group_.value_bytes()) refuse_saved("has no value");
        const auto contents = static_cast<Contents>(take(rest, 1)[0]);
        if (contents > Contents::witnesses) refuse_saved("has unknown contents");
        Element value = group_.read_value(take(rest, group_.value_bytes()));
        if (rest.size() % record_bytes(contents) != 0 ||
            contents == (rest.empty() ? Contents::witnesses : Contents::value)) {
            refuse_saved("has a length that does not fit its contents");
        }

        std::vector<Bytes> members;
        Witnesses witnesses;
        while (!rest.empty()) {
            const ByteView exponent = take(rest, group_.exponent_bytes());
            if (!group_.is_exponent(exponent)) refuse_saved("has a malformed member");
            Bytes member(exponent.begin(), exponent.end());
            if (!members.empty() && !Less{}(members.back(), member)) {
                refuse_saved("has members that are repeated or out of order");
            }
            if (contents == Contents::witnesses) {
                Element held = group_.base();
                if (!group_.read_witness(take(rest, group_.witness_bytes()), held)) {
                    refuse_saved("has a malformed witness");
                }
                witnesses.emplace_hint(witnesses.end(), member, std::move(held));
            }
            members.push_back(std::move(member));
        }
        value_ = std::move(value);
        members_ = std::move(members);
        witnesses_ = std::move(witnesses);
        knows_members_ = contents != Contents::value;
    }

    /// Only a state's first call outputs the result, which keeps its encoding out of the others.
    void bare_call(const sdk::Call &call) {
        if (!probe_) {
            const ByteSpan out = call.output(0, group_.witness_bytes());
            probe_ = make_probe();
            group_.set_exponent(probe_->exponent);
            group_.write_witness(group_.bare_call(probe_->witness), out);
        }
        group_.set_exponent(probe_->exponent);
        for (size_t i = 0; i < call.count(); ++i) (void)group_.bare_call(probe_->witness);
    }

    /// No message comes twice, because the length of a search for a prime depends on it.
    void bare_hash(const sdk::Call &call) {
        std::array<uint8_t, 128> message{};
        std::array<uint8_t, Hash::max_bytes> hash{};
        const ByteSpan out = call.output(0, hash.size());
        for (size_t i = 0; i < call.count(); ++i) {
            store_big_endian(messages_hashed_++, message.data());
            group_.bare_hash(message, hash.data());
        }
        std::ranges::copy(hash, out.data());
    }

  protected:
    using Element = typename Group::Element;
    using Exponents = std::span<const Bytes>;
    /// Exponents are big-endian and of one length, so their bytes order them.
    struct Less {
        bool operator()(const Bytes &a, const Bytes &b) const {
            return std::memcmp(a.data(), b.data(), a.size()) < 0;
        }
    };
    using Witnesses = std::map<Bytes, Element, Less>;
    struct Probe {
        Element witness;
        Bytes exponent;
    };
    enum class Contents : uint8_t { value = 0, members = 1, witnesses = 2 };

    template <class Span> static Span take(Span &rest, size_t count) {
        const Span front = rest.first(count);
        rest = rest.subspan(count);
        return front;
    }

    [[noreturn]] static void refuse_saved(const std::string &fault) {
        throw sdk::BadInput("the saved state " + fault);
    }

    [[nodiscard]] size_t record_bytes(Contents contents) const {
        return group_.exponent_bytes() +
               (contents == Contents::witnesses ? group_.witness_bytes() : 0);
    }

    void require_members(const std::string &operation) const {
        if (!knows_members_) {
            throw sdk::BadInput(operation + " needs the members, and a decoded state has none");
        }
    }

    void hold(std::vector<Bytes> members, Element value, Witnesses witnesses) {
        members_ = std::move(members);
        value_ = std::move(value);
        witnesses_ = std::move(witnesses);
        knows_members_ = true;
    }

    [[nodiscard]] bool is_member(const Bytes &exponent) const {
        return std::ranges::binary_search(members_, exponent, Less{});
    }

    /// Valid until the next use of the scratch space.
    const Bytes &exponent_of(ByteView item) {
        group_.exponent_of(item, exponent_);
        return exponent_;
    }

    const Bytes &member_exponent(ByteView item) {
        if (!is_member(exponent_of(item))) throw sdk::BadInput("only a member has a witness");
        return exponent_;
    }

    /// The exponents of the members that the call removes.
    std::vector<Bytes> leaving(const sdk::Call &call, const std::string &operation) {
        require_members(operation);
        std::vector<Bytes> gone = exponents_of(call);
        if (!std::ranges::all_of(gone, [&](const Bytes &each) { return is_member(each); })) {
            throw sdk::BadInput("only a member can be removed");
        }
        return gone;
    }

    [[nodiscard]] std::vector<Bytes> members_without(Exponents gone) const {
        std::vector<Bytes> rest;
        std::ranges::set_difference(members_, gone, std::back_inserter(rest), Less{});
        return rest;
    }

    void rebuild_without(Exponents gone) {
        if (gone.empty()) return;
        std::vector<Bytes> rest = members_without(gone);
        Witnesses witnesses;
        if (!witnesses_.empty()) witnesses = all_witnesses(group_.base(), rest);
        Element value = witnesses.empty()
                            ? raised(group_.base(), rest)
                            : raised(group_.copy(witnesses.at(rest[0])), Exponents(rest).first(1));
        hold(std::move(rest), std::move(value), std::move(witnesses));
    }

    /// Ascending, without repeats.
    static std::vector<Bytes> as_set(std::vector<Bytes> exponents) {
        std::ranges::sort(exponents, Less{});
        exponents.erase(std::unique(exponents.begin(), exponents.end()), exponents.end());
        return exponents;
    }

    std::vector<Bytes> exponents_of(const sdk::Call &call) {
        std::vector<Bytes> exponents(call.count(), Bytes(group_.exponent_bytes()));
        for (size_t i = 0; i < call.count(); ++i) group_.exponent_of(call.item(i), exponents[i]);
        return as_set(std::move(exponents));
    }

    Element raised(Element element, Exponents exponents) {
        for (const Bytes &exponent : exponents) group_.raise_vartime(element, exponent);
        return element;
    }

    Element witness_of(const Bytes &member) {
        const auto [at, after] = std::ranges::equal_range(members_, member, Less{});
        return raised(raised(group_.base(), {members_.begin(), at}), {after, members_.end()});
    }

    /// For each exponent, `start` raised to all the others. The witnesses of one half share the
    /// other half's exponents, so each of the log n levels costs n exponentiations.
    Witnesses all_witnesses(Element start, Exponents exponents) {
        Witnesses found;
        if (exponents.size() == 1) {
            found.emplace(exponents[0], std::move(start));
        } else if (!exponents.empty()) {
            const Exponents low = exponents.first(exponents.size() / 2);
            const Exponents high = exponents.subspan(low.size());
            found = all_witnesses(raised(group_.copy(start), high), low);
            found.merge(all_witnesses(raised(std::move(start), low), high));
        }
        return found;
    }

    bool accepts(ByteView item, ByteView witness) {
        if (!group_.read_witness(witness, candidate_)) return false;
        group_.raise_vartime(candidate_, exponent_of(item));
        return group_.equal(candidate_, value_);
    }

    /// The witness passes through its bytes, so the library gets it in the form that `verify` has.
    Probe make_probe() {
        Probe probe{group_.base(), exponent_of({})};
        group_.raise_vartime(probe.witness, probe.exponent);
        Bytes encoded(group_.witness_bytes());
        group_.write_witness(probe.witness, encoded);
        if (!group_.read_witness(encoded, probe.witness)) {
            throw std::logic_error("the probe's witness is malformed");
        }
        return probe;
    }

    Group group_;
    Envelope envelope_;
    Element value_;
    bool knows_members_ = true;
    std::vector<Bytes> members_; ///< Their exponents, ascending
    Witnesses witnesses_;        ///< Of all members, or of none

    // Scratch space, so that `verify` allocates nothing of its own.
    Element candidate_;
    Bytes exponent_;

    std::optional<Probe> probe_;
    uint64_t messages_hashed_ = 0;
};

} // namespace msb::accumulator
