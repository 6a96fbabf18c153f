#include "check/laws.hpp"
#include "core/random.hpp"

namespace msb {

namespace {

using Items = std::span<const msb_bytes>;

/// Mixed lengths, with the neighbours and distant repeats that break shared inversions.
ByteList make_elements(Random &random, size_t count) {
    ByteList elements;
    for (size_t i = 0; i < count; ++i) {
        if (i % 16 == 5) {
            elements.push_back(elements[i % 32 == 5 ? i - 1 : random.between(0, i - 1)]);
        } else {
            elements.push_back(random.bytes(i == 9 ? 0 : random.between(1, i % 8 == 0 ? 300 : 64)));
        }
    }
    return elements;
}

class Laws {
  public:
    Laws(const Factory &factory, size_t count)
        : factory_(factory), impl_(*factory.impl), elements_(make_elements(random_, count)),
          all_(borrow(elements_)), few_(Items(all_).first(40)), rest_(Items(all_).subspan(40)),
          empty_digest_(State(factory).digest()), few_digest_(added(few_).digest()),
          all_digest_(added(all_).digest()) {
        transcript_["digests"] =
            Fingerprint().add({empty_digest_, few_digest_, all_digest_}).text();
    }

    void order() {
        require(added(random_.shuffled(std::vector(few_.begin(), few_.end()))).digest() ==
                    few_digest_,
                "the digest depends on the order of the elements");
        require(few_digest_ != empty_digest_ && few_digest_ != all_digest_,
                "different multisets have one digest");
        State state = added(few_.first(20));
        require(state.digest() == state.digest(), "two digests of one state differ");
        state.apply("add", {.items = few_.subspan(20)});
        require(state.digest() == few_digest_, "taking a digest changes the state");
    }

    void batches() {
        if (!impl_.has("add-batch")) return;
        State whole(factory_);
        whole.apply("add-batch", {});
        whole.apply("add-batch", {.items = all_});
        require(whole.digest() == all_digest_, "add-batch and add give different digests");

        State pieces(factory_);
        const std::vector<msb_bytes> mixed = random_.shuffled(all_);
        for (size_t at = 0, size = 1; at < mixed.size(); at += size, size = 2 * size + 1) {
            pieces.apply("add-batch",
                         {.items = Items(mixed).subspan(at, std::min(size, mixed.size() - at))});
        }
        require(pieces.digest() == all_digest_, "the digest depends on how batches are cut");
    }

    void removal() {
        if (!impl_.has("remove")) return;
        State state(factory_);
        state.apply("remove", {.items = few_.first(10)});
        transcript_["a digest with removals"] = Fingerprint().add(state.digest()).text();
        state.apply("add", {.items = few_});
        state.apply("remove", {.items = few_.subspan(10)});
        require(state.digest() == empty_digest_, "remove does not undo add");
        if (!impl_.has("remove-batch")) return;
        state.fill(all_);
        state.apply("remove-batch", {.items = rest_});
        require(state.digest() == few_digest_, "remove-batch does not undo add-batch");
    }

    void multiplicities() {
        const bool negative = impl_.has("remove");
        std::vector<int64_t> counts;
        State repeated(factory_);
        for (const msb_bytes &element : few_) {
            counts.push_back(int64_t(random_.between(0, 6)) - (negative ? 3 : 0));
            for (int64_t i = 0; i < std::abs(counts.back()); ++i) {
                repeated.apply(counts.back() < 0 ? "remove" : "add", {.items = {&element, 1}});
            }
        }
        for (const std::string suffix : {"", "-batch"}) {
            if (!impl_.has("add" + suffix)) continue;
            State state(factory_);
            state.apply("add" + suffix, {.items = few_, .multiplicities = counts});
            require(state.digest() == repeated.digest(),
                    "add" + suffix + " with multiplicities differs from repeating the elements");
            if (!impl_.has("remove" + suffix)) continue;
            state.apply("remove" + suffix, {.items = few_, .multiplicities = counts});
            require(state.digest() == empty_digest_,
                    "remove" + suffix + " with multiplicities does not undo adding them");
        }
        const std::vector<int64_t> extremes{INT64_MAX, negative ? INT64_MIN : 1};
        State state(factory_);
        state.apply("add", {.items = few_.first(2), .multiplicities = extremes});
        transcript_[negative ? "extreme multiplicities" : "the largest multiplicity"] =
            Fingerprint().add(state.digest()).text();
    }

    void merging() {
        if (!impl_.has("merge")) return;
        State left = added(few_);
        State right(factory_);
        left.apply("merge", {.other = &right});
        right.fill(rest_);
        const Bytes right_digest = right.digest();
        left.apply("merge", {.other = &right});
        require(left.digest() == all_digest_, "merging two parts does not give the whole");
        require(right.digest() == right_digest, "merge changes the state that it reads");
        if (!impl_.has("subtract")) return;
        left.apply("subtract", {.other = &right});
        require(left.digest() == few_digest_, "subtract does not undo merge");
    }

    void restoring() {
        State source(factory_);
        source.fill(rest_);
        for (const auto &[restore, store] : {std::pair{"load", "save"}, {"decode", "digest"}}) {
            if (!impl_.has(restore)) continue;
            const Bytes stored = source.call(store).front();
            State state(factory_);
            state.fill(rest_.first(50));
            require_refusal(state, restore, stored);
            state.call(restore, ByteList{stored});
            state.fill(few_);
            require(state.digest() == all_digest_,
                    std::string("the sum does not go on after ") + store + " and " + restore);
        }
    }

    [[nodiscard]] const Transcript &transcript() const { return transcript_; }

  private:
    [[nodiscard]] State added(Items items) const {
        State state(factory_);
        state.apply("add", {.items = items});
        return state;
    }

    Random random_{1};
    const Factory &factory_;
    const Impl &impl_;
    ByteList elements_;
    std::vector<msb_bytes> all_;
    Items few_, rest_;
    Bytes empty_digest_, few_digest_, all_digest_;
    Transcript transcript_;
};

} // namespace

Transcript check_multiset_laws(const Factory &factory, bool quick, const Announce &announce) {
    announce("add and digest");
    // More than one batch of the usual size, and no multiple of any lane count.
    Laws laws(factory, quick ? 141 : 1101);
    for (const auto &[name, law] : {std::pair{"order", &Laws::order},
                                    {"batch against single", &Laws::batches},
                                    {"add then remove", &Laws::removal},
                                    {"multiplicities", &Laws::multiplicities},
                                    {"merge", &Laws::merging},
                                    {"save and load", &Laws::restoring}}) {
        announce(std::string("the law of ") + name);
        (laws.*law)();
    }
    return laws.transcript();
}

} // namespace msb
