#include "check/laws.hpp"
#include "core/random.hpp"

namespace msb {

namespace {

constexpr size_t set_size = 8;

bool all_are(const ByteList &verdicts, uint8_t verdict) {
    return std::ranges::all_of(verdicts, [&](const Bytes &each) { return each == Bytes{verdict}; });
}

ByteList make_elements(Random &random) {
    ByteList elements;
    for (size_t i = 0; i < set_size; ++i) elements.push_back(random.bytes(random.between(8, 200)));
    return elements;
}

class Laws {
  public:
    explicit Laws(const Factory &factory)
        : impl_(*factory.impl),
          factory_{&impl_, factory.host, factory.params.with_default(impl_, "capacity", set_size)},
          members_(make_elements(random_)), strangers_(make_elements(random_)),
          state_(built(members_)), value_(state_.digest()),
          witnesses_(state_.call("witness", members_)) {
        transcript_["the value"] = Fingerprint().add(value_).text();
        transcript_["the empty value"] = Fingerprint().add(built({}).digest()).text();
        if ((impl_.operation("witness").flags & MSB_OP_RANDOMIZED) == 0) {
            transcript_["witnesses"] = Fingerprint().add(witnesses_).text();
        }
    }

    void order() {
        State state = built(strangers_);
        require(state.digest() != value_, "different sets have one value");
        state.call("build", random_.shuffled(members_));
        require(state.digest() == value_, "the value depends on the order, or on an earlier build");
    }

    void membership() {
        require(all_are(state_.call("verify", members_, witnesses_), 1), "a member is rejected");
        require(all_are(state_.call("verify", strangers_, witnesses_), 0),
                "a non-member is accepted");
        require_altered_rejected("verify", members_, witnesses_);
    }

    void batches() {
        for (size_t i = 0; i < set_size; i += 3) {
            const ByteList witness = state_.call("witness", ByteList{members_[i]});
            require(all_are(state_.call("verify", {members_[i]}, witness), 1),
                    "a witness made on its own is rejected");
        }
        require(state_.call("verify", {strangers_[0], members_[1]},
                            {witnesses_[0], witnesses_[1]}) == ByteList{{0}, {1}},
                "verdicts in one batch are mixed up");
    }

    void absence() {
        if (!impl_.has("verify-absent")) return;
        const ByteList proofs = state_.call("witness-absent", strangers_);
        require(all_are(state_.call("verify-absent", strangers_, proofs), 1),
                "a proof of absence is rejected");
        require(all_are(state_.call("verify-absent", members_, proofs), 0),
                "a member is accepted as absent");
        require_altered_rejected("verify-absent", strangers_, proofs);
    }

    void updates() {
        State state = built(ByteList(members_.begin(), members_.end() - 1));
        const Bytes smaller = state.digest();
        if (impl_.has("prepare")) state.call("prepare");
        if (impl_.has("add")) {
            state.call("add", ByteList{members_.back()});
            require(state.digest() == value_, "add and build give different values");
            require(all_are(state.call("verify", members_, state.call("witness", members_)), 1),
                    "a member is rejected after add");
        } else {
            state.call("build", members_);
        }
        if (!impl_.has("remove")) return;
        state.call("remove", ByteList{members_.back()});
        require(state.digest() == smaller, "remove does not undo add");
        require(all_are(state.call("verify", {members_.back()}, {witnesses_.back()}), 0),
                "a removed element is still accepted");
    }

    void restoring() {
        for (const auto &[restore, store] : {std::pair{"load", "save"}, {"decode", "digest"}}) {
            if (!impl_.has(restore)) continue;
            State state = built(strangers_);
            const Bytes stored = state_.call(store).front();
            require_refusal(state, restore, stored);
            state.call(restore, ByteList{stored});
            require(state.digest() == value_ &&
                        all_are(state.call("verify", members_, witnesses_), 1),
                    std::string(store) + " then " + restore + " loses the set");
        }
    }

    [[nodiscard]] const Transcript &transcript() const { return transcript_; }

  private:
    [[nodiscard]] State built(const ByteList &elements) const {
        State state(factory_);
        state.call("build", elements);
        return state;
    }

    void require_altered_rejected(const char *verify, const ByteList &items, ByteList witnesses) {
        if (std::ranges::any_of(witnesses, &Bytes::empty)) return;
        for (Bytes &witness : witnesses) witness[random_.between(0, witness.size() - 1)] ^= 1;
        require(all_are(state_.call(verify, items, witnesses), 0),
                std::string(verify) + " accepts an altered witness");
    }

    Random random_{2};
    const Impl &impl_;
    Factory factory_;
    ByteList members_, strangers_;
    State state_;
    Bytes value_;
    ByteList witnesses_;
    Transcript transcript_;
};

} // namespace

Transcript check_accumulator_laws(const Factory &factory, const Announce &announce) {
    announce("build and witness");
    Laws laws(factory);
    for (const auto &[name, law] : {std::pair{"order", &Laws::order},
                                    {"membership", &Laws::membership},
                                    {"batch against single", &Laws::batches},
                                    {"non-membership", &Laws::absence},
                                    {"add then remove", &Laws::updates},
                                    {"save and load", &Laws::restoring}}) {
        announce(std::string("the law of ") + name);
        (laws.*law)();
    }
    return laws.transcript();
}

} // namespace msb
