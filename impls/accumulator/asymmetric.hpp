// Benaloh and de Mare's accumulator over any group: the value is a base raised to each member's
// exponent in turn, and a member's witness is the same with that member left out.
//
// A Group has a constructor (const Params &, arguments of its own...), a movable type Element, and:
//   Bytes public_parameters()                 What a saved state must agree on besides the scheme
//   Element base(), copy(element)
//   void raise_vartime(element, exponent)     In place
//   bool equal(a, b)
//   size_t exponent_bytes(), value_bytes(), witness_bytes()
//   void exponent_of(item, out)               Big-endian, of exponent_bytes()
//   bool is_exponent(bytes)                   Whether it has the form that exponent_of gives
//   void write_value(element, out), write_witness(element, out)
//   Element read_value(bytes)                 Throws BadInput
//   bool read_witness(bytes, element)         False if malformed; cheap beside raise_vartime
#pragma once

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
        members_ = exponents_of(call);
        value_ = raised(group_.base(), members_);
        witnesses_.clear();
        knows_members_ = true;
    }

    void digest(const sdk::Call &call) {
        group_.write_value(value_, call.output(0, group_.value_bytes()));
    }

    /// Never reads `witnesses_`, so that its cost does not depend on the calls before it.
    void witness(const sdk::Call &call) {
        require_members("witness");
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteSpan out = call.output(i, group_.witness_bytes());
            group_.exponent_of(call.item(i), exponent_);
            const auto [at, after] = std::ranges::equal_range(members_, exponent_, Less{});
            if (at == after) throw sdk::BadInput("only a member has a witness");
            Element partial = raised(group_.base(), {members_.begin(), at});
            group_.write_witness(raised(std::move(partial), {after, members_.end()}), out);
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
        std::erase_if(fresh, [&](const Bytes &each) {
            return std::ranges::binary_search(members_, each, Less{});
        });
        if (fresh.empty()) return;
        if (witnesses_.empty()) prepare(call);

        for (auto &[member, held] : witnesses_) held = raised(std::move(held), fresh);
        witnesses_.merge(all_witnesses(group_.copy(value_), fresh));
        value_ = raised(std::move(value_), fresh);
        members_.insert(members_.end(), fresh.begin(), fresh.end());
        std::ranges::sort(members_, Less{});
    }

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

  private:
    using Element = typename Group::Element;
    using Exponents = std::span<const Bytes>;
    /// Exponents are big-endian and of one length, so their bytes order them.
    struct Less {
        bool operator()(const Bytes &a, const Bytes &b) const {
            return std::memcmp(a.data(), b.data(), a.size()) < 0;
        }
    };
    using Witnesses = std::map<Bytes, Element, Less>;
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

    /// Ascending, without repeats.
    std::vector<Bytes> exponents_of(const sdk::Call &call) {
        std::vector<Bytes> exponents(call.count(), Bytes(group_.exponent_bytes()));
        for (size_t i = 0; i < call.count(); ++i) group_.exponent_of(call.item(i), exponents[i]);
        std::ranges::sort(exponents, Less{});
        exponents.erase(std::unique(exponents.begin(), exponents.end()), exponents.end());
        return exponents;
    }

    Element raised(Element element, Exponents exponents) {
        for (const Bytes &exponent : exponents) group_.raise_vartime(element, exponent);
        return element;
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
        group_.exponent_of(item, exponent_);
        group_.raise_vartime(candidate_, exponent_);
        return group_.equal(candidate_, value_);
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
};

} // namespace msb::accumulator
