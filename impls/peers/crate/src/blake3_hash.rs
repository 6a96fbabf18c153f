//! The function that `blake3.cpp` declares.

use crate::table::{borrowed, guarded, Status};

#[no_mangle]
unsafe extern "C" fn msb_peer_blake3(data: *const u8, size: usize, out: *mut [u8; 32]) -> Status {
    guarded(|| out.write(blake3::hash(borrowed(data, size)).into()))
}
