// What a script cannot see: the buffers of a refused call, their edges, and the flow of secrets.
#include "common/cpu.hpp"
#include "hashstream/aead.hpp"
#include "hashstream/hashstream.hpp"
#include "hashstream/openssl_engines.hpp"

#ifdef __x86_64__
#include "hashstream/x86_engines.hpp"
#endif

#include <gtest/gtest.h>
#include <valgrind/memcheck.h>

#include <functional>
#include <vector>

namespace {

using namespace msb;
using namespace msb::hashstream;
using Bytes = std::vector<uint8_t>;
using Operation = std::function<void(const sdk::Call &)>;

struct Subject {
    std::string name;
    size_t trailer;
    Operation seal, open;
};

template <class Engine, class... Args> Subject siv(const char *name, const Args &...args) {
    const auto state =
        std::make_shared<Hashstream<Engine>>(sdk::Host(nullptr), sdk::Params(), args...);
    return {name, tag_bytes + Engine::nonce_bytes, std::bind_front(&Hashstream<Engine>::siv, state),
            std::bind_front(&Hashstream<Engine>::siv_decrypt, state)};
}

Subject baseline(const char *name, size_t key_bytes) {
    const auto state = std::make_shared<Aead>(sdk::Host(nullptr), sdk::Params(), name, key_bytes);
    return {name, tag_bytes + Aead::nonce_bytes, std::bind_front(&Aead::encrypt, state),
            std::bind_front(&Aead::decrypt, state)};
}

std::vector<Subject> subjects() {
    std::vector<Subject> all = {siv<OpensslPc>("pc/openssl"), siv<OpensslGa>("ga/openssl"),
                                baseline("AES-128-GCM", 16), baseline("AES-128-OCB", 16),
                                baseline("ChaCha20-Poly1305", 32)};
#ifdef __x86_64__
    using enum Feature;
    if (cpu_has(Isa::avx2)) all.push_back(siv<Avx2Pc>("pc/avx2"));
    if (cpu_lacks(Isa::sse41, {aes, pclmulqdq}).empty()) {
        all.push_back(siv<KernelGa>("ga/aesni", aesni_kernels));
    }
    if (cpu_lacks(Isa::avx2, {aes, pclmulqdq, vaes, vpclmulqdq}).empty()) {
        all.push_back(siv<KernelGa>("ga/vaes", vaes_kernels));
    }
#endif
    return all;
}

void run(const Operation &operation, const Bytes &item, std::span<msb_buffer> outputs) {
    const std::vector<msb_bytes> items(outputs.size(), {item.data(), item.size()});
    msb_call call{};
    call.count = items.size();
    call.items = items.data();
    call.outputs = outputs.data();
    operation(sdk::Call(&call));
}

/// The output has exactly `size` bytes, and the bytes after it must stay as they are.
Bytes output_of(const Operation &operation, const Bytes &item, size_t size) {
    const Bytes guard(64, 0xa5);
    Bytes out(size + guard.size(), guard[0]);
    msb_buffer buffer{out.data(), size, 0};
    run(operation, item, {&buffer, 1});
    EXPECT_EQ(buffer.size, size);
    EXPECT_EQ(Bytes(out.begin() + size, out.end()), guard);
    return {out.begin(), out.begin() + size};
}

TEST(Hashstream, StaysInsideItsBuffers) {
    for (const Subject &subject : subjects()) {
        for (size_t size = 0; size < 1100; ++size) {
            const Bytes message(size, static_cast<uint8_t>(size));
            const Bytes sealed = output_of(subject.seal, message, size + subject.trailer);
            ASSERT_EQ(output_of(subject.open, sealed, size), message) << subject.name;
        }
    }
}

TEST(Hashstream, AForgeryLeavesNoPlaintext) {
    for (const Subject &subject : subjects()) {
        const Bytes message(77, 'm');
        Bytes sealed = output_of(subject.seal, message, message.size() + subject.trailer);
        sealed[0] ^= 1;
        Bytes out(message.size(), 0xff);
        msb_buffer buffer{out.data(), out.size(), 0};
        EXPECT_THROW(run(subject.open, sealed, {&buffer, 1}), sdk::BadInput) << subject.name;
        EXPECT_EQ(buffer.size, 0U) << subject.name;
        EXPECT_EQ(out, Bytes(message.size())) << subject.name;
    }
}

TEST(Hashstream, AShortBufferUsesNoNonce) {
    for (const Subject &subject : subjects()) {
        Bytes room(64);
        msb_buffer buffers[] = {{room.data(), room.size(), 0}, {}};
        EXPECT_THROW(run(subject.seal, {}, buffers), sdk::ShortBuffer) << subject.name;
        EXPECT_EQ(room, Bytes(room.size())) << subject.name;
        EXPECT_EQ(output_of(subject.seal, {}, subject.trailer).back(), 1) << subject.name;
    }
}

TEST(Hashstream, AMessageThatWouldWrapTheBlockCounterIsRefused) {
    const uint8_t byte = 0;
    const msb_bytes item{&byte, size_t{1} << 38};
    msb_buffer buffer{};
    msb_call call{};
    call.count = 1;
    call.items = &item;
    call.outputs = &buffer;
    for (const Subject &subject : subjects()) {
        EXPECT_THROW(subject.seal(sdk::Call(&call)), sdk::BadInput) << subject.name;
    }
}

#ifdef __x86_64__
/// Valgrind counts every branch and address that depends on memory that is marked undefined.
template <class Engine, class... Args> void expect_no_leak(const Args &...args) {
    Bytes secret(1200), out(secret.size());
    VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), secret.size());
    const unsigned before = VALGRIND_COUNT_ERRORS;
    Engine engine(secret.data(), sdk::Params(), args...);
    for (size_t size = 0; size < secret.size(); size += 7) {
        const ByteView message(secret.data(), size);
        engine.stream(engine.hash(message), {0, size}, message, out.data());
    }
    EXPECT_EQ(VALGRIND_COUNT_ERRORS, before);

    // The control: the key reaches the stream of a public message.
    engine.stream(Block{}, {}, Bytes(1), out.data());
    uint8_t undefined_bits = 0;
    ASSERT_EQ(VALGRIND_GET_VBITS(out.data(), &undefined_bits, 1), 1U);
    EXPECT_NE(undefined_bits, 0);
}

// Valgrind cannot run VAES. Those kernels come from the same templates as AES-NI's.
TEST(SecretFlow, Kernels) {
    if (!RUNNING_ON_VALGRIND) GTEST_SKIP() << "needs valgrind";
    const std::string lacks = cpu_lacks(Isa::avx2, {Feature::aes, Feature::pclmulqdq});
    if (!lacks.empty()) GTEST_SKIP() << lacks;
    expect_no_leak<Avx2Pc>();
    expect_no_leak<KernelGa>(aesni_kernels);
}
#endif

} // namespace
