//! Puts blst's C library into an archive. The plugin calls it through `blst.h`, so no Rust runs.

extern crate blst;
