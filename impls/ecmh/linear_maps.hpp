// Lays a linear map of a base field out in memory for the kernel that will apply it.
#pragma once

#include "common/call.hpp"
#include "ecmh/kernel.hpp"

#include <vector>

namespace msb::ecmh {

/// The images of 1, z, z^2, ..., one for each of FieldSpec::map_bits.
using Columns = std::vector<Limbs>;

enum class Layout : uint8_t {
    /// For each block of input bits, the images of all its values, padded to 16 bytes.
    blocks,
    /// For each output word, input nibble and byte of that word, that byte of the 16 images.
    nibbles,
    /// For each input byte and output byte, an 8 x 8 bit matrix as GFNI reads it.
    matrices,
    /// For each 4 input bytes, turn t from 0 to 3, and output bit r: the byte of the matrix's row r
    /// that meets input byte (r + t) % 4 of the 4.
    rows
};

inline constexpr int default_block_bits = 8;
inline constexpr int max_block_bits = 16;

/// A map in the host's memory, which is on huge pages if the run uses them.
class StoredMap {
  public:
    StoredMap(sdk::Host host, const FieldSpec &field, const Columns &columns, Layout layout,
              int block_bits = default_block_bits);

    [[nodiscard]] LinearMap view() const { return {words_.get(), block_bits_}; }

  private:
    sdk::Host::Array<uint64_t> words_;
    int block_bits_;
};

} // namespace msb::ecmh
