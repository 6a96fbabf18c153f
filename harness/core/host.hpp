// The services that the harness lends to plugins.
#pragma once

#include "core/memory.hpp"

#include <msetbench/plugin.h>

namespace msb {

class Host {
  public:
    /// A host that lasts as long as the process, because plugins keep their tables in it.
    static Host &start(Pages pages, std::vector<int32_t> cpus = {});

    [[nodiscard]] const msb_host *interface() const { return &interface_; }
    Arena &arena() { return arena_; }
    [[nodiscard]] const std::vector<int32_t> &cpus() const { return cpus_; }

    /// Throws Refusal or Failure unless `status` is MSB_OK, with the plugin's own words if it left
    /// any on this thread.
    static void expect_ok(msb_status status, const std::string &what);

  private:
    Host(Pages pages, std::vector<int32_t> cpus);

    Arena arena_;
    std::vector<int32_t> cpus_;
    msb_host interface_;
};

} // namespace msb
