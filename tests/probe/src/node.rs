//! Arguments, files and output on wasm32, through Node.js.

use std::io;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "node:fs")]
extern "C" {
    #[wasm_bindgen(js_name = readFileSync, catch)]
    fn read_file(path: &str) -> Result<Vec<u8>, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = process, js_name = argv)]
    static ARGUMENTS: Vec<String>;
    #[wasm_bindgen(js_namespace = ["process", "stdout"])]
    fn write(text: &str);
    #[wasm_bindgen(js_namespace = console)]
    fn error(text: &str);
    #[wasm_bindgen(js_namespace = ["process", "stdout"], js_name = write)]
    fn write_then(text: &str, then: JsValue);
    #[wasm_bindgen(js_namespace = process)]
    fn exit(code: i32);
}

pub(crate) fn arguments() -> Vec<String> {
    ARGUMENTS.with(|all| all[2..].to_vec())
}

pub(crate) fn read(path: &str) -> io::Result<Vec<u8>> {
    read_file(path).map_err(|error| io::Error::other(format!("{error:?}")))
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    write(text);
    Ok(())
}

/// Node writes to a pipe in the background, so it may exit only when that is done.
pub(crate) fn fail(message: &str) {
    error(message);
    write_then("", Closure::once_into_js(|| exit(1)));
}
