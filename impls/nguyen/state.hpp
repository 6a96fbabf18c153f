// Nguyen's accumulator. With f the product of X + y over the members' scalars, the value is f(s)G.
#pragma once

#include "accumulator/hash.hpp"
#include "accumulator/saved.hpp"
#include "nguyen/polynomial.hpp"
#include "nguyen/setup.hpp"

#include <set>

namespace msb::nguyen {

/// Only the operations named `trapdoor` read s.
class State {
  public:
    State(sdk::Host, const sdk::Params &params, const std::string &id);

    void build(const sdk::Call &call);
    void witness(const sdk::Call &call);
    void witness_absent(const sdk::Call &call);
    void add(const sdk::Call &call);
    void remove(const sdk::Call &call);

    void build_trapdoor(const sdk::Call &call);
    void witness_trapdoor(const sdk::Call &call);
    void add_trapdoor(const sdk::Call &call);
    void remove_trapdoor(const sdk::Call &call);

    // These need the value alone.
    void digest(const sdk::Call &call) const;
    void verify(const sdk::Call &call);
    void verify_absent(const sdk::Call &call);
    void update_witness_add(const sdk::Call &call);
    void update_witness_remove(const sdk::Call &call);

    void decode(const sdk::Call &call);
    void save(const sdk::Call &call) const;
    void load(const sdk::Call &call);

    void bare_call(const sdk::Call &call) const;
    void bare_hash(const sdk::Call &call);

  private:
    using Members = std::set<ScalarBytes>;
    enum class Contents : uint8_t { value = 0, members = 1, polynomial = 2 };

    /// A holder's witness, and the scalar of the element that comes or goes less the holder's own.
    struct Change {
        Point witness;
        Scalar difference;
    };

    ScalarBytes hashed(ByteView element);
    Scalar member_scalar(ByteView element);
    Members all_of(const sdk::Call &call);
    Members joining(const sdk::Call &call);
    Members leaving(const sdk::Call &call);
    Change change_of(ByteView element, ByteView extra);
    void require_members(const char *operation) const;
    const Polynomial &polynomial();
    Point at_secret(const Polynomial &polynomial);
    void set_value(const Point &value);
    void adopt(Polynomial polynomial);

    std::unique_ptr<accumulator::Hash> hash_;
    accumulator::Envelope envelope_;
    const PairingCheck &pairing_ = PairingCheck::instance();
    Powers powers_;

    Point value_ = Point::generator();
    bool knows_members_ = true;
    Members members_;
    /// f. Keeping it up would cost a trapdoor operation O(n), so those leave it empty.
    Polynomial polynomial_{Scalar::of(1)};
};

} // namespace msb::nguyen
