//! What the browser does for a screen.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, HtmlElement, Url};

use crate::t;
use crate::widgets::{toast, toast_error};

type Navigate = Rc<dyn Fn(&str, NavigateOptions)>;

thread_local! {
    static NAVIGATE: RefCell<Option<Navigate>> = const { RefCell::new(None) };
}

/// Called once inside the router, so that [`go`] works from any handler.
pub fn connect_router() {
    NAVIGATE.set(Some(Rc::new(use_navigate())));
}

/// Opens another screen.
pub fn go(path: &str) {
    navigate(path, false);
}

/// Opens another screen in place of this one, in the browser's history.
pub fn go_instead(path: &str) {
    navigate(path, true);
}

fn navigate(path: &str, replace: bool) {
    if let Some(navigate) = NAVIGATE.with_borrow(Clone::clone) {
        navigate(path, NavigateOptions { replace, resolve: false, ..NavigateOptions::default() });
    }
}

pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · Baton"));
}

/// The first element that matches a CSS selector.
pub fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Hands the person a file that was made in the browser.
pub fn download(name: &str, media_type: &str, bytes: &[u8]) {
    let save = || -> Result<(), JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type(media_type);
        let blob = Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)?;
        let address = Url::create_object_url_with_blob(&blob)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&address);
        link.set_download(name);
        link.click();
        set_timeout(move || _ = Url::revoke_object_url(&address), Duration::from_secs(60));
        Ok(())
    };
    if save().is_err() {
        toast_error(t!("The browser refused to save {name}.", "浏览器未能保存 {name}。"));
    }
}

/// Puts text on the clipboard, and says so.
pub fn copy_text(text: &str) {
    // A page served without TLS has no clipboard.
    let writing = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
    leptos::task::spawn_local(async move {
        match writing {
            Some(writing) if wasm_bindgen_futures::JsFuture::from(writing.clone()).await.is_ok() => {
                toast(t!("Copied", "已复制"));
            }
            _ => toast_error(t!("The browser did not allow copying.", "浏览器不允许复制。")),
        }
    });
}
