use criterion::measurement::{Measurement, ValueFormatter, WallTime};
use criterion::{black_box, BatchSize, Criterion};
use std::time::{Duration, Instant};

#[inline(never)]
fn spin(turns: u64) {
    for _ in 0..black_box(turns) {
        unsafe { std::arch::asm!("") }
    }
}

struct Own;

impl Measurement for Own {
    type Intermediate = Instant;
    type Value = Duration;
    fn start(&self) -> Instant {
        Instant::now()
    }
    fn end(&self, start: Instant) -> Duration {
        start.elapsed()
    }
    fn add(&self, a: &Duration, b: &Duration) -> Duration {
        *a + *b
    }
    fn zero(&self) -> Duration {
        Duration::ZERO
    }
    fn to_f64(&self, value: &Duration) -> f64 {
        value.as_nanos() as f64
    }
    fn formatter(&self) -> &dyn ValueFormatter {
        WallTime.formatter()
    }
}

fn main() {
    let mut wall = Criterion::default().configure_from_args();
    wall.bench_function("lazy", |b| {
        let mut table = None;
        b.iter(|| {
            table.get_or_insert_with(|| spin(500000));
            spin(10000)
        })
    });
    wall.bench_function("custom", |b| {
        b.iter_custom(|iterations| {
            (0..iterations).for_each(|_| spin(500000));
            let start = Instant::now();
            (0..iterations).for_each(|_| spin(20000));
            start.elapsed()
        })
    });
    wall.bench_function("one batch", |b| {
        let routine = |kept: Vec<u8>| (spin(60000), kept);
        b.iter_batched(|| vec![0; 99], routine, BatchSize::NumBatches(1))
    });
    for turns in [30000, 40000] {
        let name = format!("{}{turns}", "long".repeat(26));
        wall.bench_function(&name, |b| b.iter(|| spin(turns)));
    }
    Criterion::default()
        .with_measurement(Own)
        .configure_from_args()
        .bench_function("own", |b| {
            b.iter_batched(|| spin(500000), |()| spin(50000), BatchSize::SmallInput)
        });
}
