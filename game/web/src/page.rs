//! The page around the canvas: its address, and its status line.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlCanvasElement, Url};

fn element(id: &str) -> Option<Element> {
    web_sys::window()?.document()?.get_element_by_id(id)
}

pub(crate) fn href() -> Option<String> {
    web_sys::window()?.location().href().ok()
}

fn address() -> Option<Url> {
    Url::new(&href()?).ok()
}

pub(crate) fn canvas() -> Option<HtmlCanvasElement> {
    element("viewer")?.dyn_into().ok()
}

pub(crate) fn parameter(name: &str) -> Option<String> {
    address()?.search_params().get(name).filter(|value| !value.is_empty())
}

/// The page's address with another time.
pub(crate) fn link_at(time: &str) -> Option<String> {
    address().inspect(|url| url.search_params().set("t", time)).map(|url| url.href())
}

/// Sets the text that screen readers and scripts get. Make it visible only while the canvas cannot be drawn.
pub(crate) fn set_status(text: &str, is_visible: bool) {
    if let Some(status) =
        element("status").filter(|status| status.text_content().as_deref() != Some(text))
    {
        status.set_text_content(Some(text));
        status.set_class_name(if is_visible { "" } else { "unseen" });
    }
}

/// Notes the graphics API on the canvas, for bug reports.
pub(crate) fn set_backend(name: &str) {
    if let Some(canvas) = element("viewer") {
        let _ = canvas.set_attribute("data-backend", name);
    }
}
