use criterion::{black_box, criterion_group, criterion_main, BatchSize, BenchmarkId, Criterion};

macro_rules! turn {
    ($turns:expr) => {
        for _ in 0..black_box($turns) {
            unsafe { std::arch::asm!("") }
        }
    };
}

const RISE: u64 = if cfg!(rise) { 2 } else { 0 };
const SETUP: u64 = if cfg!(setup) { 90000 } else { 30000 };

fn benchmarks(c: &mut Criterion) {
    if cfg!(more) {
        c.bench_function("added", |b| b.iter(|| turn!(777)));
    }
    c.bench_function("grows", |b| {
        turn!(SETUP);
        #[rustfmt::skip]
        let body = || for _ in 0..black_box(10000 + 100 * RISE) { unsafe { std::arch::asm!("") } }; // grows
        b.iter(body)
    });
    c.bench_function("fixture", |b| {
        b.iter_batched(|| turn!(SETUP), |()| turn!(10000), BatchSize::SmallInput)
    });
    c.bench_function("fails", |b| {
        b.iter(|| assert!(std::env::var_os("FAIL").is_none(), "it went wrong"))
    });
    c.bench_function("own clock", |b| {
        b.iter_custom(|_| {
            turn!(30000);
            std::time::Duration::from_secs(1)
        })
    });
    let mut group = c.benchmark_group("odd <a|b> (c*)+");
    for size in [10000, 100000] {
        group.bench_with_input(BenchmarkId::new("é", size), &size, |b, &size| {
            b.iter(|| turn!(size))
        });
    }
}

criterion_group!(all, benchmarks);
criterion_main!(all);
