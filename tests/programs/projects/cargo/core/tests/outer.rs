#[test]
fn steady() {
    sample::spin(20000);
    assert_eq!(std::env::var("CARGO_PKG_VERSION").unwrap(), "1.2.3");
    assert!(std::path::Path::new("tests/outer.rs").exists());
}

#[test]
#[ignore]
fn ignored() {
    sample::spin(30000);
}
