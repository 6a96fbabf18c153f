//! The C side of a `Peer`. `peer.hpp` declares the same table, and what its callers must uphold.

use crate::Peer;
use std::ffi::c_void;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::slice;

/// The values of `msb_status` that can occur.
#[repr(i32)]
pub enum Status {
    Ok = 0,
    BadInput = 1,
    Failed = 4,
}

/// `msb_bytes`
#[repr(C)]
struct Bytes {
    data: *const u8,
    size: usize,
}

#[repr(C)]
pub struct Table {
    state_bytes: usize,
    create: unsafe extern "C" fn(*mut *mut c_void) -> Status,
    destroy: unsafe extern "C" fn(*mut c_void),
    update: unsafe extern "C" fn(*mut c_void, *const Bytes, *const i64, usize, bool) -> Status,
    merge: unsafe extern "C" fn(*mut c_void, *const c_void, bool) -> Status,
    digest: unsafe extern "C" fn(*const c_void, *mut u8) -> Status,
    save: unsafe extern "C" fn(*const c_void, *mut u8) -> Status,
    load: unsafe extern "C" fn(*mut c_void, *const u8) -> Status,
}

impl Table {
    pub(crate) const fn of<P: Peer>() -> Self {
        Self {
            state_bytes: P::STATE_BYTES,
            create: create::<P>,
            destroy: destroy::<P>,
            update: update::<P>,
            merge: merge::<P>,
            digest: digest::<P>,
            save: save::<P>,
            load: load::<P>,
        }
    }
}

/// A state that a panic left half changed is never seen: after `Failed` it may only be destroyed.
pub fn guarded(work: impl FnOnce()) -> Status {
    catch_unwind(AssertUnwindSafe(work)).map_or(Status::Failed, |()| Status::Ok)
}

/// C may pass a null pointer with a count of 0, which a slice must not hold.
pub unsafe fn borrowed<'a, T>(data: *const T, count: usize) -> &'a [T] {
    if count == 0 {
        &[]
    } else {
        slice::from_raw_parts(data, count)
    }
}

unsafe extern "C" fn create<P: Peer>(state: *mut *mut c_void) -> Status {
    guarded(|| *state = Box::into_raw(Box::<P>::default()).cast())
}

unsafe extern "C" fn destroy<P: Peer>(state: *mut c_void) {
    guarded(|| drop(Box::from_raw(state.cast::<P>())));
}

unsafe extern "C" fn update<P: Peer>(
    state: *mut c_void,
    items: *const Bytes,
    multiplicities: *const i64,
    count: usize,
    remove: bool,
) -> Status {
    let terms = borrowed(items, count).iter().enumerate().map(|(i, item)| {
        let times = if multiplicities.is_null() {
            1
        } else {
            i128::from(*multiplicities.add(i))
        };
        let element = borrowed(item.data, item.size);
        (element, if remove { -times } else { times })
    });
    guarded(|| (*state.cast::<P>()).update(terms))
}

unsafe extern "C" fn merge<P: Peer>(
    state: *mut c_void,
    other: *const c_void,
    subtract: bool,
) -> Status {
    guarded(|| (*state.cast::<P>()).merge(&*other.cast(), subtract))
}

unsafe extern "C" fn digest<P: Peer>(state: *const c_void, out: *mut u8) -> Status {
    guarded(|| out.cast::<[u8; 32]>().write((*state.cast::<P>()).digest()))
}

unsafe extern "C" fn save<P: Peer>(state: *const c_void, out: *mut u8) -> Status {
    guarded(|| (*state.cast::<P>()).save(slice::from_raw_parts_mut(out, P::STATE_BYTES)))
}

unsafe extern "C" fn load<P: Peer>(state: *mut c_void, saved: *const u8) -> Status {
    match catch_unwind(|| P::load(borrowed(saved, P::STATE_BYTES))) {
        Ok(Some(loaded)) => {
            state.cast::<P>().replace(loaded);
            Status::Ok
        }
        Ok(None) => Status::BadInput,
        Err(_) => Status::Failed,
    }
}
