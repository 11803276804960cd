//! Compiles and runs every Rust block of the README and the manual.

macro_rules! pages {
    ($($module:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        mod $module {}
    )*};
}

pages! {
    readme "README.md"
    shipping "docs/shipping.md"
    web "docs/web.md"
    scenes "docs/scenes.md"
    input "docs/input.md"
    players "docs/players.md"
    window "docs/window.md"
    time "docs/time.md"
    entities "docs/entities.md"
    physics "docs/physics.md"
    characters "docs/characters.md"
    drawing "docs/drawing.md"
    text "docs/text.md"
    saves "docs/saves.md"
    rewinding "docs/rewinding.md"
    online "docs/online.md"
    inspector "docs/inspector.md"
    live "docs/live.md"
    formats "docs/formats.md"
    ui "docs/ui.md"
    sprites "docs/sprites.md"
    maps "docs/maps.md"
    lights "docs/lights.md"
    shaders "docs/shaders.md"
    sound "docs/sound.md"
    assets "docs/assets.md"
    transitions "docs/transitions.md"
    faults "docs/faults.md"
    testing "docs/testing.md"
    profiling "docs/profiling.md"
    performance "docs/performance.md"
    architecture "docs/architecture.md"
    coming_from "docs/coming-from.md"
}

/// For the game that the test of `greenroom-watch` compiles, which links this library and nothing else.
pub use {greenroom, serde};
