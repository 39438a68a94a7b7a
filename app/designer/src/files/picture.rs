//! A flow as a picture that stands alone.

use std::sync::Arc;

use baton_canvas::{Drawing, Marks};
use baton_diagram::{Rect, Scene};
use baton_engine::flow::Flow;
use baton_kit::prelude::*;
use leptos::task::spawn_local;
use leptos::wasm_bindgen::{JsCast, JsValue};
use leptos::web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlImageElement, XmlSerializer};
use wasm_bindgen_futures::JsFuture;

/// What the style sheet gives a drawing, which a file must carry itself.
const STYLES: [&str; 10] = [
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "stroke-linecap",
    "stroke-linejoin",
    "font-family",
    "font-size",
    "font-weight",
    "text-anchor",
];
/// The longest side that every browser's canvas takes.
const LONGEST_SIDE: f64 = 16_000.0;

pub fn export_svg(flow: Arc<Flow>) {
    match svg(&flow) {
        Ok((file, _)) => download(&format!("{}.svg", flow.key), "image/svg+xml", file.as_bytes()),
        Err(_) => failed(),
    }
}

pub fn export_png(flow: Arc<Flow>) {
    spawn_local(async move {
        match png(&flow).await {
            Ok(file) if !file.is_empty() => download(&format!("{}.png", flow.key), "image/png", &file),
            _ => failed(),
        }
    });
}

/// Draws the flow afresh, without marks or selection.
fn svg(flow: &Arc<Flow>) -> Result<(String, Rect), JsValue> {
    let (flow, scene) = (flow.clone(), Arc::new(Scene::of(flow)));
    let frame @ Rect { left, top, .. } = scene.bounds.grown(24);
    let (width, height) = (frame.width(), frame.height());
    let holder = document().create_element("div")?;
    holder.set_class_name("sr-only");
    document().body().ok_or(JsValue::NULL)?.append_child(&holder)?;
    let drawn = leptos::mount::mount_to(holder.clone().unchecked_into(), move || {
        view! {
            <svg viewBox=format!("{left} {top} {width} {height}") width=width height=height>
                <rect class="paper" x=left y=top width=width height=height />
                <Drawing flow=Signal::stored(flow) scene=Signal::stored(scene) marks=Signal::stored(Marks::default()) />
            </svg>
        }
    });
    let parts = holder.query_selector_all("rect, path, text, use")?;
    for part in (0..parts.length()).filter_map(|nth| parts.item(nth)).map(JsCast::unchecked_into::<Element>) {
        if part.closest("symbol")?.is_none() {
            let style = window().get_computed_style(&part)?.ok_or(JsValue::NULL)?;
            let own = STYLES.iter().filter(|name| part.tag_name() == "text" || !name.starts_with("font"));
            let values: Vec<_> = own.map(|name| (name, style.get_property_value(name))).collect();
            values.into_iter().try_for_each(|(name, value)| part.set_attribute(name, &value?))?;
        }
    }
    let file = XmlSerializer::new()?.serialize_to_string(&holder.first_element_child().ok_or(JsValue::NULL)?.into())?;
    drop(drawn);
    holder.remove();
    Ok((file, frame))
}

async fn png(flow: &Arc<Flow>) -> Result<Vec<u8>, JsValue> {
    let (file, frame) = svg(flow)?;
    let image = HtmlImageElement::new()?;
    image.set_src(&format!("data:image/svg+xml,{}", http::encode(&file)));
    JsFuture::from(image.decode()).await?;
    let scale = (LONGEST_SIDE / f64::from(frame.width().max(frame.height()))).min(2.0);
    let (width, height) = (f64::from(frame.width()) * scale, f64::from(frame.height()) * scale);
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let pen: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    pen.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    let address = canvas.to_data_url()?;
    Ok(window().atob(address.rsplit(',').next().unwrap_or_default())?.chars().map(|byte| byte as u8).collect())
}

fn failed() {
    toast_error(t!("The browser could not make a picture this large.", "图片过大，浏览器无法生成。"));
}
