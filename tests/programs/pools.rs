//! pools WAY WARM_UPS NEIGHBOUR: hand_over() has four jobs done in that way, beside an unrelated thread.
use std::hint::black_box;
use std::sync::{mpsc, OnceLock};
use std::thread;

const JOBS: usize = 4;

#[inline(never)]
fn job() {
    for round in 0..500_000u32 {
        black_box(round);
    }
}

fn alone() {
    (0..JOBS).for_each(|_| job());
}

fn by_channel() {
    static WORKER: OnceLock<mpsc::Sender<mpsc::Sender<()>>> = OnceLock::new();
    let worker = WORKER.get_or_init(|| {
        let (worker, requests) = mpsc::channel::<mpsc::Sender<()>>();
        thread::spawn(move || {
            for answer in requests {
                job();
                answer.send(()).unwrap();
            }
        });
        worker
    });
    let (answer, answers) = mpsc::channel();
    (0..JOBS).for_each(|_| worker.send(answer.clone()).unwrap());
    (0..JOBS).for_each(|_| answers.recv().unwrap());
}

#[cfg(feature = "crates")]
fn in_rayon() {
    use rayon::prelude::*;
    (0..JOBS).into_par_iter().for_each(|_| job());
}

#[cfg(feature = "crates")]
fn in_tokio() {
    static RUNTIME: OnceLock<tokio::runtime::Runtime> = OnceLock::new();
    let runtime = RUNTIME.get_or_init(|| tokio::runtime::Runtime::new().unwrap());
    let tasks: Vec<_> = (0..JOBS).map(|_| runtime.spawn(async { job() })).collect();
    for task in tasks {
        runtime.block_on(task).unwrap();
    }
}

#[inline(never)]
fn hand_over(way: fn()) {
    way();
    black_box(());
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let way: fn() = match words[1].as_str() {
        "channel" => by_channel,
        #[cfg(feature = "crates")]
        "rayon" => in_rayon,
        #[cfg(feature = "crates")]
        "tokio" => in_tokio,
        _ => alone,
    };
    if words[3] == "busy" {
        thread::spawn(|| loop {
            black_box(0);
        });
    }
    (0..words[2].parse().unwrap()).for_each(|_: u32| way());
    hand_over(black_box(way));
}
