//! The WASM entry point with every screen.

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    baton_app::start::<true>();
}
