#[inline(never)]
fn work(turns: u32) {
    let mut sink = 0;
    for turn in 0..turns {
        // SAFETY: it points at a local.
        unsafe { std::ptr::write_volatile(&mut sink, turn) };
    }
}

fn main() {
    work(50_000);
    for _ in 0..3 {
        let _guard = profrun::region("frame");
        work(1000);
    }
    assert!(profrun::active());
}
