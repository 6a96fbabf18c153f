// Products of two safe primes, from scripts/make_rsa_modulus.py, which discards the primes.
#pragma once

#include <cstddef>

namespace msb::rsa {

struct Modulus {
    size_t bits;
    int security_bits; ///< Against factoring
    const char *hex;
    const char *example_hex; ///< Null, or a second one for the harness to check the parameter
};

inline constexpr Modulus modulus_1024{
    .bits = 1024,
    .security_bits = 80,
    .hex = "a6df877251bc4b477bc2e5761d914d3e545aafbe1a6fb0b3ed5b434cf38e0850"
           "1372920a22dc99e2e821cf8bce61cb00352aa418fbdd975183de2875431f510a"
           "6f5596436c577d27145a55b141cf801f0a7bae90ba3445ccc7ac51dfc4c51934"
           "ebfa0a0c60d424b13ef919eb123917c61708fe8962d6acb799bf2a9ed7c346c1",
    .example_hex = nullptr};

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

inline constexpr Modulus modulus_3072{
    .bits = 3072,
    .security_bits = 128,
    .hex = "bd5e3271e9f8401d71fbad905f005da487e60a42e8c27520e3046c7c1042d1af"
           "1817b01a87df3c2ffbed37551f2fc4ad19db267b121208fdfd9682308b996392"
           "9987e1594be7b9d7cc6204353ea1604f15231e2d49da6be82f43d56b194db9fe"
           "6516ce90d0d4ea0b3e4db5651c9c8a792b2b3532d5667765ada10507218d734d"
           "9cb5818f91aad5e4f57c9c14d4646ae3af342bf194ffb0bdf69ff35ecfa0e5bf"
           "fdac5c06a0c8648b5dcc5eece8b1a926207320222994c412625f815bbb01f9b6"
           "b52632aa2c9dbf478e8238949821aba9ab03f0030482a4571163f4b56653330b"
           "c5a6df23be58c3810ffcd82371d05e87b3c7dc913dc4fd5727e0dd32d98c77a7"
           "1ed01929cabea79f58f56c92ef7b59c05859c9137fd5670561837b85716ae426"
           "0062c71ffc222f55805b028d3dcd4af848434f1c625335af47f3c175f35ff2ac"
           "f010c87aa3640f5dec39535625e403c4707f9a29e95bd91301fef65c61c495b8"
           "5796d957a3b77d74785faf17d823dac8b88e6e15434ab03df3b357e759ffc611",
    .example_hex = nullptr};

/// Two safe primes that are kept, for the scheme that times the trapdoor and for no other.
inline constexpr const char *published_p =
    "e3e9b4f6b8edc759c614cea810be5d61b94f321cf4857e5da62c335ddff71668"
    "69fa55c3756f1b7af3bd9db134ed20698049a1e4e9340138e8f9c6831366a662"
    "4e49ff3d31e3056677f180e8b40805388d6e5f7b523c69ad2a99a729bf39d366"
    "c98c51de93f9396a8f9b348ef5528fcab115e2908c9550fa0704fd71a9bb0d8b";
inline constexpr const char *published_q =
    "c990165da6f03665d784009fbff5f7219294ae536877bce6c14c75d7a298d252"
    "8307e3c2519e3665286657968e800eb609539998b6e59f793e04708bc60d9d05"
    "30ddc4500711a4f7ff0f7a72fa7cd065797ed7e6baba11ad3d51536ec8095094"
    "45413906c1e3204f170d070a5dbb3c8f643d005043db2da009144735c0bc7017";

} // namespace msb::rsa
