use std::hint::black_box;

/// ```
/// assert!(std::env::var_os("FAIL_EXAMPLE").is_none());
/// ```
#[inline(never)]
#[rustfmt::skip]
pub fn grow() {
    for _ in 0..black_box(100000) { unsafe { std::arch::asm!("") } } // grows
}

#[inline(never)]
pub fn spin(turns: u64) {
    for _ in 0..black_box(turns) {
        unsafe { std::arch::asm!("") }
    }
}

// added tests

#[test]
fn grows() {
    grow();
}

#[test]
fn steady() {
    spin(50000);
    assert!(std::env::var_os("FAIL").is_none(), "it went wrong");
}
