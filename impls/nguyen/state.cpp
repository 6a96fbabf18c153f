#include "nguyen/state.hpp"

#include <algorithm>

namespace msb::nguyen {
namespace {

using accumulator::ByteSpan;

constexpr int64_t most_capacity = int64_t{1} << 24;

/// An element's scalar is below 2^254 and s is below 2^253, so y + s is never 0 mod r.
constexpr uint8_t top_byte_mask = 0x3f;

Scalar scalar_of(const ScalarBytes &member) { return *Scalar::read(member.data()); }

Polynomial polynomial_of(const std::set<ScalarBytes> &members) {
    std::vector<Scalar> ys(members.size());
    std::ranges::transform(members, ys.begin(), scalar_of);
    return product_of_terms(ys);
}

Scalar trapdoor_product(const std::set<ScalarBytes> &members) {
    Scalar result = Scalar::of(1);
    for (const ScalarBytes &member : members) result = result * (scalar_of(member) + trapdoor());
    return result;
}

std::optional<Point> read_finite(ByteView bytes) {
    const std::optional<Point> point = Point::read(bytes);
    return point && !point->is_infinity() ? point : std::nullopt;
}

Point read_or_refuse(ByteView bytes, const char *what) {
    const std::optional<Point> point = read_finite(bytes);
    if (!point) {
        throw sdk::BadInput(std::string(what) +
                            " must be 48 bytes: a compressed point of G1 other than infinity");
    }
    return *point;
}

[[noreturn]] void refuse_saved(const std::string &fault) {
    throw sdk::BadInput("the saved state " + fault);
}

} // namespace

// n members need n + 1 powers. One more leaves room for an `add`, and gives `bare_call` its sG.
State::State(sdk::Host, const sdk::Params &params, const std::string &id)
    : hash_(accumulator::openssl_sha256.make({})), envelope_(id, {}),
      powers_(powers(params.integer("capacity", 0, 0, most_capacity) + 2)) {}

ScalarBytes State::hashed(ByteView element) {
    ScalarBytes bytes{};
    hash_->digest(element, bytes.data());
    bytes[0] &= top_byte_mask;
    return bytes;
}

Scalar State::member_scalar(ByteView element) {
    const ScalarBytes member = hashed(element);
    if (!members_.contains(member)) throw sdk::BadInput("only a member has a witness");
    return scalar_of(member);
}

State::Members State::all_of(const sdk::Call &call) {
    Members found;
    for (size_t i = 0; i < call.count(); ++i) found.insert(hashed(call.item(i)));
    return found;
}

State::Members State::joining(const sdk::Call &call) {
    require_members("add");
    Members found = all_of(call);
    std::erase_if(found, [&](const ScalarBytes &each) { return members_.contains(each); });
    return found;
}

State::Members State::leaving(const sdk::Call &call) {
    require_members("remove");
    Members found = all_of(call);
    for (const ScalarBytes &each : found) {
        if (!members_.contains(each)) throw sdk::BadInput("only a member can be removed");
    }
    return found;
}

void State::require_members(const char *operation) const {
    if (!knows_members_) {
        throw sdk::BadInput(std::string(operation) +
                            " needs the members, and a decoded state has none");
    }
}

const Polynomial &State::polynomial() {
    if (polynomial_.empty()) polynomial_ = polynomial_of(members_);
    return polynomial_;
}

/// polynomial(s) times G, from the public powers.
Point State::at_secret(const Polynomial &polynomial) {
    if (powers_->size() < polynomial.size()) powers_ = powers(polynomial.size());
    return combine_vartime(polynomial, *powers_);
}

/// The operation that changes the value pays for the inversion that writing it needs.
void State::set_value(const Point &value) {
    const blst_p1_affine affine = value.affine();
    blst_p1_from_affine(&value_.raw, &affine);
}

void State::adopt(Polynomial polynomial) {
    set_value(at_secret(polynomial));
    polynomial_ = std::move(polynomial);
}

void State::build(const sdk::Call &call) {
    Members members = all_of(call);
    adopt(polynomial_of(members));
    members_ = std::move(members);
    knows_members_ = true;
}

void State::witness(const sdk::Call &call) {
    require_members("witness");
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteSpan out = call.output(i, point_bytes);
        const Scalar y = member_scalar(call.item(i));
        at_secret(divide(polynomial(), y).quotient).write(out.data());
    }
}

void State::witness_absent(const sdk::Call &call) {
    require_members("witness-absent");
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteSpan out = call.output(i, point_bytes + scalar_bytes);
        const ScalarBytes stranger = hashed(call.item(i));
        if (members_.contains(stranger)) throw sdk::BadInput("a member has no witness of absence");
        const Division division = divide(polynomial(), scalar_of(stranger));
        at_secret(division.quotient).write(out.data());
        division.remainder.write(&out[point_bytes]);
    }
}

void State::add(const sdk::Call &call) {
    Members fresh = joining(call);
    if (fresh.empty()) return;
    adopt(product(polynomial(), polynomial_of(fresh)));
    members_.merge(fresh);
}

void State::remove(const sdk::Call &call) {
    const Members gone = leaving(call);
    if (gone.empty()) return;
    Polynomial rest = polynomial();
    for (const ScalarBytes &each : gone) rest = divide(rest, scalar_of(each)).quotient;
    adopt(std::move(rest));
    for (const ScalarBytes &each : gone) members_.erase(each);
}

void State::build_trapdoor(const sdk::Call &call) {
    members_ = all_of(call);
    set_value(trapdoor_product(members_) * Point::generator());
    polynomial_.clear();
    knows_members_ = true;
}

void State::witness_trapdoor(const sdk::Call &call) {
    require_members("witness");
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteSpan out = call.output(i, point_bytes);
        ((member_scalar(call.item(i)) + trapdoor()).inverse() * value_).write(out.data());
    }
}

void State::add_trapdoor(const sdk::Call &call) {
    Members fresh = joining(call);
    if (fresh.empty()) return;
    set_value(trapdoor_product(fresh) * value_);
    polynomial_.clear();
    members_.merge(fresh);
}

void State::remove_trapdoor(const sdk::Call &call) {
    const Members gone = leaving(call);
    if (gone.empty()) return;
    set_value(trapdoor_product(gone).inverse() * value_);
    polynomial_.clear();
    for (const ScalarBytes &each : gone) members_.erase(each);
}

void State::digest(const sdk::Call &call) const {
    value_.write(call.output(0, point_bytes).data());
}

// V = (y + s)W is checked as sW = V - yW. That moves y from G2 to G1, where multiplying is cheaper,
// and leaves both points of G2 fixed.
void State::verify(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const std::optional<Point> witness = read_finite(call.extra(i));
        const Scalar y = scalar_of(hashed(call.item(i)));
        call.verdict(i, witness && pairing_.is_s_times(*witness, value_ - y * *witness));
    }
}

// f = (X + y)q + d, and d is 0 exactly for a member. W = q(s)G is infinity for the empty set.
void State::verify_absent(const sdk::Call &call) {
    const auto accepts = [&](ByteView element, ByteView bytes) {
        if (bytes.size() != point_bytes + scalar_bytes) return false;
        const std::optional<Point> witness = Point::read(bytes.first(point_bytes));
        const std::optional<Scalar> remainder = Scalar::read(&bytes[point_bytes]);
        if (!witness || !remainder || *remainder == Scalar{}) return false;
        const Scalar y = scalar_of(hashed(element));
        return pairing_.is_s_times(*witness,
                                   value_ - y * *witness - *remainder * Point::generator());
    };
    for (size_t i = 0; i < call.count(); ++i) call.verdict(i, accepts(call.item(i), call.extra(i)));
}

State::Change State::change_of(ByteView element, ByteView extra) {
    const size_t split = std::min(extra.size(), point_bytes);
    const Point witness = read_or_refuse(extra.first(split), "a witness");
    const Scalar difference = scalar_of(hashed(extra.subspan(split))) - scalar_of(hashed(element));
    if (difference == Scalar{}) {
        throw sdk::BadInput("the element that is added or removed is the holder's own");
    }
    return {witness, difference};
}

// Let V and W belong to the set without z. Then V = (y + s)W, so the witness in the set with z is
// (z + s)W = V + (z - y)W. Removal solves the same equation for W.
void State::update_witness_add(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const auto [witness, difference] = change_of(call.item(i), call.extra(i));
        (value_ + difference * witness).write(call.output(i, point_bytes).data());
    }
}

void State::update_witness_remove(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const auto [witness, difference] = change_of(call.item(i), call.extra(i));
        (difference.inverse() * (witness - value_)).write(call.output(i, point_bytes).data());
    }
}

void State::decode(const sdk::Call &call) {
    value_ = read_or_refuse(call.only_item(), "a value");
    members_.clear();
    polynomial_.clear();
    knows_members_ = false;
}

void State::save(const sdk::Call &call) const {
    const Contents contents = !knows_members_          ? Contents::value
                              : polynomial_.size() < 2 ? Contents::members
                                                       : Contents::polynomial;
    const size_t coefficients = contents == Contents::polynomial ? members_.size() : 0;
    const ByteSpan body = accumulator::Envelope::reserve(
        call, 1 + point_bytes + (members_.size() + coefficients) * scalar_bytes);
    body[0] = static_cast<uint8_t>(contents);
    value_.write(&body[1]);
    uint8_t *out = body.data() + 1 + point_bytes;
    for (const ScalarBytes &member : members_) out = std::ranges::copy(member, out).out;
    for (size_t i = 0; i < coefficients; ++i) polynomial_[i].write(out + i * scalar_bytes);
    envelope_.seal(body);
}

void State::load(const sdk::Call &call) {
    const ByteView body = envelope_.open(call.only_item());
    if (body.size() < 1 + point_bytes) refuse_saved("has no value");
    const auto contents = static_cast<Contents>(body[0]);
    if (contents > Contents::polynomial) refuse_saved("has unknown contents");
    const Point value = read_or_refuse(body.subspan(1, point_bytes), "the saved state's value");
    const ByteView rest = body.subspan(1 + point_bytes);
    const size_t bytes_a_member = (contents == Contents::polynomial ? 2 : 1) * scalar_bytes;
    if (rest.size() % bytes_a_member != 0 ||
        contents == (rest.empty() ? Contents::polynomial : Contents::value)) {
        refuse_saved("has a length that does not fit its contents");
    }

    const size_t count = rest.size() / bytes_a_member;
    Members members;
    for (size_t i = 0; i < count; ++i) {
        ScalarBytes member;
        std::memcpy(member.data(), &rest[i * scalar_bytes], scalar_bytes);
        if (member[0] > top_byte_mask) refuse_saved("has a malformed member");
        if (i > 0 && member <= *members.rbegin()) {
            refuse_saved("has members that are repeated or out of order");
        }
        members.insert(members.end(), member);
    }
    Polynomial polynomial;
    if (contents == Contents::polynomial) {
        polynomial.assign(count + 1, Scalar::of(1));
        for (size_t i = 0; i < count; ++i) {
            const auto coefficient = Scalar::read(&rest[(count + i) * scalar_bytes]);
            if (!coefficient) refuse_saved("has a malformed coefficient");
            polynomial[i] = *coefficient;
        }
    }
    value_ = value;
    members_ = std::move(members);
    polynomial_ = std::move(polynomial);
    knows_members_ = contents != Contents::value;
}

void State::bare_call(const sdk::Call &call) const {
    blst_p1_affine minus_s = (*powers_)[1];
    blst_fp_cneg(&minus_s.y, &minus_s.y, true);
    bool accepted = false;
    for (size_t i = 0; i < call.count(); ++i) accepted = pairing_.cancels((*powers_)[0], minus_s);
    call.verdict(0, accepted);
}

void State::bare_hash(const sdk::Call &call) {
    const std::array<uint8_t, 128> message{};
    const ByteSpan out = call.output(0, scalar_bytes);
    std::ranges::fill(out, 0);
    for (size_t i = 0; i < call.count(); ++i) hash_->digest(message, out.data());
}

} // namespace msb::nguyen
