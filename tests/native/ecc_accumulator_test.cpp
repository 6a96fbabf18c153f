// What SHA-256 on secp256r1 cannot reach: extreme hashes, and curves with a cofactor.
#include "ecc/group.hpp"

#include <gtest/gtest.h>
#include <openssl/crypto.h>
#include <openssl/obj_mac.h>

namespace {

using namespace msb;
using accumulator::Bytes;

struct Identity final : accumulator::Hash {
    void digest(sdk::ByteView message, uint8_t *out) override {
        std::memcpy(out, message.data(), message.size());
    }
};

const accumulator::HashKind identity{"identity", "identity", 32,
                                     [](const sdk::Params &) -> std::unique_ptr<accumulator::Hash> {
                                         return std::make_unique<Identity>();
                                     }};

Bytes from_hex(const std::string &hex) {
    Bytes bytes(hex.size() / 2);
    EXPECT_EQ(OPENSSL_hexstr2buf_ex(bytes.data(), bytes.size(), nullptr, hex.c_str(), '\0'), 1);
    return bytes;
}

TEST(EccScalar, IsNeverAMultipleOfTheOrder) {
    ecc::Group group({}, {"secp256r1", NID_X9_62_prime256v1, 32}, identity);
    const auto scalar = [&](const Bytes &hash) {
        Bytes out(group.exponent_bytes());
        group.exponent_of(hash, out);
        EXPECT_TRUE(group.is_exponent(out));
        return out;
    };
    // The order ends in 51.
    const std::string near = "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc6325";
    const Bytes one = from_hex(std::string(63, '0') + "1");
    EXPECT_EQ(scalar(Bytes(32)), one);
    EXPECT_EQ(scalar(from_hex(near + "4e")), from_hex(near + "4f"));
    EXPECT_EQ(scalar(from_hex(near + "4f")), from_hex(near + "4f"));
    EXPECT_EQ(scalar(from_hex(near + "50")), one);
    EXPECT_EQ(scalar(from_hex(near + "51")), one);
}

TEST(EccValue, MustLieInTheSubgroup) {
    ecc::Group group({}, {"sect163r1", NID_sect163r1, 21}, accumulator::openssl_sha256);
    Bytes value(group.value_bytes());
    group.write_value(group.base(), value);
    EXPECT_TRUE(group.equal(group.read_value(value), group.base()));

    Bytes order_two(group.value_bytes());
    order_two[0] = POINT_CONVERSION_COMPRESSED;
    try {
        (void)group.read_value(order_two);
        FAIL() << "the point with x = 0 was accepted";
    } catch (const sdk::BadInput &error) {
        EXPECT_NE(std::string(error.what()).find("subgroup"), std::string::npos);
    }
}

} // namespace
