fn main() {
    let c = inkwell::context::Context::create();
    c.create_module("x").verify().unwrap();
}
