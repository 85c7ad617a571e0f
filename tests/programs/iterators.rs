// In a release build, all but `report` is inlined, with its iterators and closures.
use std::collections::BTreeMap;
use std::hint::black_box;

fn score(word: &str) -> u64 {
    word.bytes()
        .filter(|byte| byte.is_ascii_alphabetic())
        .fold(0u64, |sum, byte| sum.wrapping_mul(31) + u64::from(byte))
}

fn tally(text: &str) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for word in text.split(' ').map(|word| word.to_uppercase()) {
        *counts.entry(word).or_insert(0) += 1;
    }
    counts
}

#[inline(never)]
fn report(text: &str) -> u64 {
    tally(text)
        .iter()
        .map(|(word, count)| score(word) % 1000 * count)
        .sum()
}

fn main() {
    let text: String = (0..500).map(|i| format!("word{} ", i % 83)).collect();
    println!("{}", report(black_box(&text)));
}
