// The runner's commands. They serve the Python front and the tests, and are no public interface.
#pragma once

#include <string>
#include <vector>

namespace msb {

using Arguments = std::vector<std::string>;

/// PLUGIN: prints what it offers, as JSON.
void describe_command(const Arguments &arguments);
/// PLUGIN SCHEME IMPL [DESCRIBING_PLUGIN]: known answers and laws, as events.
void check_command(const Arguments &arguments);
/// PLUGIN SCHEME IMPL: answers each call on standard input with a line.
void script_command(const Arguments &arguments);
/// NAME=VALUE...: the options of `msetbench digest`.
void digest_command(const Arguments &arguments);
/// One round of the cases of the JSON job on standard input, as events.
void measure_command(const Arguments &arguments);
/// A fixed-against-random timing test of each case of the JSON job on standard input, as events.
void leakage_command(const Arguments &arguments);
/// What the machine grants to the JSON job on standard input, as an event.
void probe_command(const Arguments &arguments);

} // namespace msb
