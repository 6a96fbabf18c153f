// What prime exponents add, with no trapdoor: Camenisch and Lysyanskaya's updates of a witness, and
// Li, Li and Xue's witnesses of absence.
#pragma once

#include "accumulator/asymmetric.hpp"
#include "rsa/group.hpp"

namespace msb::rsa {

class Dynamic : public accumulator::Asymmetric<Group> {
  public:
    using Asymmetric::Asymmetric;

    /// A member's held witness is the value without it, and the others follow in two steps each.
    /// For more than a few members, the n log n steps of a rebuild are fewer.
    void remove(const sdk::Call &call) {
        const std::vector<Bytes> gone = leaving(call, "remove");
        if (witnesses_.empty() ||
            2 * gone.size() > static_cast<size_t>(std::bit_width(members_.size()))) {
            rebuild_without(gone);
            return;
        }
        Witnesses witnesses = witnesses_;
        Element value = value_;
        for (const Bytes &each : gone) {
            value = witnesses.at(each);
            witnesses.erase(each);
            const mpz_class removed = integer_of(each);
            for (auto &[member, held] : witnesses) {
                held = lowered(held, integer_of(member), removed, value);
            }
        }
        hold(members_without(gone), std::move(value), std::move(witnesses));
    }

    /// The item is the added element, and its extra is any older member's witness.
    void update_witness_add(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteSpan out = call.output(i, group_.witness_bytes());
            read_candidate(call.extra(i));
            group_.raise_vartime(candidate_, exponent_of(call.item(i)));
            Group::write_witness(candidate_, out);
        }
    }

    /// The item is the holder's element, and its extra is the old witness and then the removed
    /// element. The state has the value after the removal.
    void update_witness_remove(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteSpan out = call.output(i, group_.witness_bytes());
            const ByteView extra = call.extra(i);
            read_candidate(extra.first(std::min(extra.size(), out.size())));
            const mpz_class own = prime_of(call.item(i));
            const mpz_class removed = prime_of(extra.subspan(out.size()));
            if (own == removed) throw sdk::BadInput("the removed element has no witness any more");
            Group::write_witness(lowered(candidate_, own, removed, value_), out);
        }
    }

    /// An extra for `update_witness_remove`, as if the item followed by a zero byte had just left.
    void stale_witness(const sdk::Call &call) {
        require_members("stale-witness");
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView item = call.item(i);
            const ByteSpan out = call.output(i, group_.witness_bytes() + item.size() + 1);
            const ByteSpan removed = out.subspan(group_.witness_bytes());
            std::ranges::copy(item, removed.data());
            removed.back() = 0;
            Element stale = witness_of(member_exponent(item));
            group_.raise_vartime(stale, exponent_of(removed));
            Group::write_witness(stale, out.first(group_.witness_bytes()));
        }
    }

    void witness_absent(const sdk::Call &call) {
        prove_absent(call, [&](const mpz_class &a, const mpz_class &product, const mpz_class &x) {
            return group_.power_vartime(group_.base(), (a * product - 1) / x);
        });
    }

    void verify_absent(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            call.verdict(i, shows_absent(call.item(i), call.extra(i)));
        }
    }

  protected:
    mpz_class prime_of(ByteView item) { return integer_of(exponent_of(item)); }

    /// With u the product of the members, and a its inverse modulo the non-member x, the witness is
    /// a and the d = g^((au - 1) / x) that `find_d(a, u, x)` returns.
    template <class Find> void prove_absent(const sdk::Call &call, Find find_d) {
        require_members("witness-absent");
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteSpan out = call.output(i, absence_bytes());
            const mpz_class x = prime_of(call.item(i));
            if (is_member(exponent_)) throw sdk::BadInput("a member has no witness of absence");
            // Not shared between items, so that a row is the cost of one witness on its own.
            const mpz_class product = product_of(members_);
            const mpz_class a = inverse_of(product, x);
            write_integer(a, out.first(group_.exponent_bytes()));
            write_integer(find_d(a, product, x), out.last(group_.value_bytes()));
        }
    }

  private:
    [[nodiscard]] size_t absence_bytes() const {
        return group_.exponent_bytes() + group_.value_bytes();
    }

    void read_candidate(ByteView witness) {
        if (!group_.read_witness(witness, candidate_)) {
            throw sdk::BadInput("a witness has " + std::to_string(group_.witness_bytes()) +
                                " bytes and is from 2 to the modulus less 2");
        }
    }

    /// Take b removed + a own = 1. As witness^own is the old value, which is value^removed,
    /// (witness^b value^a)^own = value^(b removed + a own) = value.
    [[nodiscard]] Element lowered(const Element &witness, const mpz_class &own,
                                  const mpz_class &removed, const Element &value) const {
        const mpz_class a = inverse_of(own, removed);
        const mpz_class b = (1 - a * own) / removed;
        return group_.power_vartime(witness, b) * group_.power_vartime(value, a) % group_.modulus();
    }

    /// For a member x, value^a is an x-th power, so a valid d would give an x-th root of the base.
    /// The bound on a rules out the second encoding (a + x, d value). For the empty set, d is 1.
    bool shows_absent(ByteView item, ByteView witness) {
        if (witness.size() != absence_bytes()) return false;
        const mpz_class a = integer_of(witness.first(group_.exponent_bytes()));
        const mpz_class d = integer_of(witness.last(group_.value_bytes()));
        const mpz_class x = prime_of(item);
        if (a == 0 || a >= x || d >= group_.modulus()) return false;
        return group_.power_vartime(value_, a) ==
               group_.power_vartime(d, x) * group_.base() % group_.modulus();
    }
};

} // namespace msb::rsa
