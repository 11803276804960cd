//! A game that prints what happens to it, for the tests in this folder to read from the console.

#[path = "../../benches/speed/layout.rs"]
mod layout;
mod maps;
mod probe;
mod shading;
mod speed;
mod typing;

use greenroom::prelude::*;

fn main() -> std::process::ExitCode {
    Game::new("browser probe")
        .title("A <b>probe</b>")
        .icon("green square.png")
        .players(2)
        .size(320, 180)
        .backdrop(Color::BLUE)
        .standard_flags()
        .scene::<probe::Probe>()
        .entry_point(speed::Each::default())
        .entry_point(speed::Pile::default())
        .entry_point(maps::Maps)
        .entry_point(shading::Shading)
        .entry_point(typing::Typing::default())
        .run(probe::Probe::default())
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen(js_namespace = console)]
extern "C" {
    #[wasm_bindgen(js_name = log)]
    fn say(line: &str);
}

#[cfg(not(target_family = "wasm"))]
fn say(line: &str) {
    println!("{line}");
}
