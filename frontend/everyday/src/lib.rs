//! The WASM entry point with only the screens that everyone uses, so that it loads quickly.

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    baton_app::start::<false>();
}
