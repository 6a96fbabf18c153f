#pragma once

#include <cstdint>
#include <vector>

namespace msb {

/// The CPUs that the calling thread may run on, which the cgroup's cpuset already limits.
std::vector<int32_t> allowed_cpus();

/// Confines the calling thread to `cpus`, and reads that back. Throws Failure.
void pin_thread(std::vector<int32_t> cpus);

} // namespace msb
