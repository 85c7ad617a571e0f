use std::hint::black_box;

macro_rules! turn {
    ($turns:expr) => {
        for _ in 0..black_box($turns) {
            unsafe { std::arch::asm!("") }
        }
    };
}

const RISE: u64 = if cfg!(rise) { 2 } else { 0 };

#[cfg(more)]
#[test]
fn added() {
    turn!(777);
}

#[test]
#[rustfmt::skip]
fn grows() {
    for _ in 0..black_box(10000 + 100 * RISE) { unsafe { std::arch::asm!("") } } // grows
}

#[test]
fn fails() {
    assert!(std::env::var_os("FAIL").is_none(), "it went wrong");
}

mod nested {
    use super::*;

    #[test]
    fn grows_not() {
        turn!(100000);
    }
}

#[cfg(odd)]
#[test]
#[ignore]
fn never() {
    panic!();
}

#[cfg(odd)]
#[test]
#[should_panic]
fn panics() {
    turn!(1000000);
    panic!();
}

#[cfg(odd)]
#[test]
fn threaded() {
    std::thread::spawn(|| turn!(1000000)).join().unwrap();
}
