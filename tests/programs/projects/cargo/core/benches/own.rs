fn main() {
    sample::spin(40000);
}
