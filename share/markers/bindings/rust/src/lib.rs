//! Markers for profrun. See profrun(3). Outside profrun they do nothing.
use std::ffi::CString;
use std::marker::PhantomData;
use std::os::raw::{c_char, c_int};

#[link(name = "profrun", kind = "static")]
extern "C" {
    fn profrun_begin(name: *const c_char);
    fn profrun_end(name: *const c_char);
    fn profrun_dump(label: *const c_char);
    fn profrun_zero();
    fn profrun_active() -> c_int;
}

/// Marks a region until it is dropped, on the thread that made it.
#[must_use = "the region ends when this is dropped"]
pub struct Region {
    // On the stack, so that a region allocates nothing. The library refuses a name that fills it.
    name: [u8; 129],
    not_send: PhantomData<*const ()>,
}

/// Opens a region: `let _guard = profrun::region("frame");`
#[inline(always)]
pub fn region(name: &str) -> Region {
    let mut bytes = [0; 129];
    let length = name.len().min(128);
    bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
    // SAFETY: the array ends with a zero, and the library only reads it during the call.
    unsafe { profrun_begin(bytes.as_ptr().cast()) };
    Region {
        name: bytes,
        not_send: PhantomData,
    }
}

impl Drop for Region {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: as in `region`.
        unsafe { profrun_end(self.name.as_ptr().cast()) }
    }
}

/// Keeps what was measured since the last dump in a file of its own.
pub fn dump(label: &str) {
    let label = CString::new(label.replace('\0', "_")).unwrap_or_default();
    // SAFETY: the string outlives the call.
    unsafe { profrun_dump(label.as_ptr()) }
}

/// Drops what was measured since the last dump.
pub fn zero() {
    // SAFETY: it takes nothing, and may be called at any time.
    unsafe { profrun_zero() }
}

/// Whether profrun started the program.
pub fn active() -> bool {
    // SAFETY: as in `zero`.
    unsafe { profrun_active() != 0 }
}
