use std::hint::black_box;

/// 8 + 16 + 32 + 64 bytes in 4 blocks, from a vector that its caller made.
#[inline(never)]
fn fill(bytes: &mut Vec<u8>) {
    for size in [8, 16, 32, 64] {
        bytes.reserve_exact(size - bytes.len());
        bytes.resize(size, 1);
        black_box(&bytes);
    }
}

/// 2,400 bytes in 100 blocks.
#[inline(never)]
fn boxes() {
    for number in 0..100u64 {
        black_box(Box::new([number; 3]));
    }
}

#[inline(never)]
fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte)).sum()
}

#[cfg(bump)]
mod bump {
    use std::alloc::{GlobalAlloc, Layout};
    use std::sync::atomic::{AtomicUsize, Ordering};

    struct Bump(AtomicUsize);
    static mut HEAP: [u128; 1 << 16] = [0; 1 << 16];

    unsafe impl GlobalAlloc for Bump {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let start = self
                .0
                .fetch_add((layout.size() + 15) / 16, Ordering::Relaxed);
            std::ptr::addr_of_mut!(HEAP)
                .cast::<u128>()
                .add(start)
                .cast()
        }
        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }

    #[global_allocator]
    static ALLOCATOR: Bump = Bump(AtomicUsize::new(0));
}

fn main() {
    let mut bytes = black_box(Vec::with_capacity(4));
    fill(&mut bytes);
    boxes();
    std::thread::spawn(boxes).join().unwrap();
    println!("{}", sum(black_box(&bytes)));
}
