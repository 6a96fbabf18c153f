//! Other projects' multiset hashes, each behind the table of C functions in `peer.hpp`, and the
//! official BLAKE3.

mod blake3_hash;
mod dalek;
mod solana;
mod table;

use table::Table;

/// An element and its multiplicity, which is wide enough to hold the negation of any `i64`.
type Term<'a> = (&'a [u8], i128);

/// A multiset hash with a digest of 32 bytes. Its default is the hash of the empty multiset.
trait Peer: Default {
    const STATE_BYTES: usize;

    fn update<'a>(&mut self, terms: impl Iterator<Item = Term<'a>>);
    fn merge(&mut self, other: &Self, subtract: bool);
    fn digest(&self) -> [u8; 32];
    /// `out` has `STATE_BYTES` bytes.
    fn save(&self, out: &mut [u8]);
    /// `None` if no state is saved as these `STATE_BYTES` bytes.
    fn load(saved: &[u8]) -> Option<Self>;
}

#[no_mangle]
static msb_peer_solana: Table = Table::of::<solana::Lattice>();

#[no_mangle]
static msb_peer_dalek: Table = Table::of::<dalek::Ristretto>();
