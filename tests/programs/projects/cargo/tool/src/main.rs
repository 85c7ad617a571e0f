fn main() {}

#[test]
fn steady() {
    sample::spin(10000);
}
