//! Work for the crates regex and serde_json.

fn main() {
    let text = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let orders: serde_json::Value = serde_json::from_str(&text).unwrap();
    let pattern = regex::Regex::new(r"part ([0-9]*7)\b").unwrap();
    println!("{}", pattern.captures_iter(&format!("{orders:#}")).count());
}
