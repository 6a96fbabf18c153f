// Products of two safe primes, from scripts/make_rsa_modulus.py, which discards the primes.
#pragma once

#include <cstddef>

namespace msb::rsa {

struct Modulus {
    size_t bits;
    int security_bits; ///< Against factoring
    const char *hex;
    const char *example_hex; ///< A second one, with which the harness checks the parameter
};

inline constexpr Modulus modulus_2048{
    .bits = 2048,
    .security_bits = 112,
    .hex = "bb4274c181b28c444b4cbcdfaaa3a8c235783486352df3df61616b8f4bc5d3fb"
           "b747a390096b7d92df6bdc1a46a51a729b6e26438f727077999b954641afa475"
           "8bc284ad7b7fad4060fdb556ee83c76228fc658f5541200876ce4a80bfa2f93f"
           "9b5b88cffd54a3bf0d9c3df563b72b82b209b97868002f011568282b6d8f7792"
           "a1596dda59a05cad726556b2957fa24e0e1631ff449c5049fd9daf0952eb41a3"
           "3c083e868a1af2d575048a0ded5828def869dfafbc189aa76787a522216694f0"
           "8ef20e0506ccce8615054fe797dbba4ac5ff53b47fb8168887282e99be5da58d"
           "905b9b0beb943ffb8d996efc5147494fde520b3cec1b2de1c5223c28d69d7109",
    .example_hex = "b21e431c91734b78028ff8e9aaaab7af0ed6c3c8f3b5a6e0247782e36679348b"
                   "8e88fabd18a79e0834d040ce8b60935907398ec6b2719387b70865fda82c3834"
                   "2198613aa09163b04c7d89cf0b3dc5a5025147260c4cd52808b0bbf3480f6c0a"
                   "9503232bf19e2da482b0cb37be1d02d099793e141a69c2d4a9296c6ddde2f4bf"
                   "7c3eb7b39e930062d6349fd7ddbbec4f1f963da3033ce1b821c1ab578d39aec5"
                   "50c605062584f6a3245e5ee53db0d6d93971d6383b3dead4994736d613ccdacd"
                   "2c24fc5a928e513a51ee384847586e7e8c5399d6f0dd4961b3dcb54080a71f41"
                   "e295c95a9f2aeb9ed6b4fb089fc5580b2d6718e33f4322cdaff68339f6aa4bc1"};

} // namespace msb::rsa
