// The description of bitcoin-muhash3072.
#pragma once

#include "common/describe.hpp"

namespace msb::muhash {

sdk::Scheme bitcoin_scheme(double security_bits);

} // namespace msb::muhash
