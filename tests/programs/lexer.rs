use std::collections::HashMap;
use std::hint::spin_loop;

struct Lexer<'a>(std::str::Chars<'a>);

impl Iterator for Lexer<'_> {
    type Item = char;

    #[inline(never)]
    fn next(&mut self) -> Option<char> {
        self.0.next()
    }
}

#[inline(never)]
fn tally(letters: impl Iterator<Item = char>) -> usize {
    let mut counts = HashMap::new();
    for (place, letter) in letters.enumerate() {
        for turn in 0..200 {
            *counts.entry((letter, place, turn)).or_insert(0) += 1;
        }
    }
    counts.len()
}

fn main() {
    spin_loop();
    let text = std::env::args().nth(1).unwrap_or_default();
    println!("{}", tally(Lexer(text.chars())));
}
