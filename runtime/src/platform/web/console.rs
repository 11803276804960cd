//! The browser's console.

use std::fmt::Arguments;

use wasm_bindgen::prelude::wasm_bindgen;

use super::page;

#[wasm_bindgen(js_namespace = console)]
extern "C" {
    fn log(line: &str);
    fn warn(line: &str);
    fn error(line: &str);
}

pub(crate) fn print(line: Arguments<'_>) {
    log(&line.to_string());
}

pub(crate) fn print_error(line: Arguments<'_>) {
    warn(&line.to_string());
}

/// Says why the game cannot go on. Players do not look at the console, so the page shows it too.
pub(crate) fn print_failure(line: Arguments<'_>) {
    let line = line.to_string();
    error(&line);
    page::show_failure(&line);
}
