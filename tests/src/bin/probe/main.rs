//! The probe: a game that prints `TOPIC VALUE` whenever an observed value changes, so that a test
//! can wait for a condition. L toggles the pointer lock, V toggles vsync, C sets a cursor, and holding M causes a fault in every
//! frame. It runs the arcade, unless one of these environment variables is set:
//!
//! - `PROBE_LOADS_UNTIL`: the probe scene alone, which preloads until the named file exists.
//! - `PROBE_MISHAPS`: the probe scene over the scenes of [`faults`].
//! - `PROBE_PROFILED`: the game of [`profiled`].
//! - `PROBE_TYPING`: the probe scene over a text field.

mod faults;
mod profiled;
mod typing;

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use greenroom::prelude::*;
use greenroom_examples::{Side, Title, arcade};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Probe {
    printed: BTreeMap<String, String>,
    frames: u64,
    wheel: Vec2,
    locked_motion: Vec2,
}

impl Scene for Probe {
    const NAME: &str = "probe";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Down, |_, cx| cx.game.log("Down"));
        wire.on_press(Key::V, |_, cx| cx.game.set_vsync(!cx.game.has_vsync()));
        wire.on_press(Key::C, |_, cx| {
            cx.game.set_cursor(greenroom::Cursor::picture("icon.png", 5, 9))
        });
        wire.on_press(Key::L, |_, cx| cx.game.set_pointer_lock(!cx.game.is_pointer_locked()));
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.input.is_down(Key::M) {
            cx.time.set_scale(f32::NAN);
        }
        self.frames += 1;
        self.wheel += cx.input.wheel();
        self.locked_motion += cx.input.motion() * f32::from(cx.game.is_pointer_locked());
        let stack = cx.stack.scenes().iter().filter(|it| !it.global).map(|it| it.name);
        let pointer = cx.input.pointer().map_or("none".into(), |it| it.round().to_string());
        for (topic, value) in [
            ("stack", stack.collect::<Vec<_>>().join(" ")),
            (
                "late",
                cx.stack
                    .scenes()
                    .iter()
                    .filter(|it| it.late && it.name == "victim")
                    .count()
                    .to_string(),
            ),
            ("window", cx.game.window_size().to_string()),
            ("focused", cx.game.is_focused().to_string()),
            ("paused", cx.game.is_paused().to_string()),
            ("up", cx.input.is_down(Key::Up).to_string()),
            ("pointer", pointer),
            ("wheel", self.wheel.to_string()),
            ("locked_motion", self.locked_motion.to_string()),
            ("w_key", cx.bindings.name(Key::W)),
            ("frames", self.frames.to_string()),
        ] {
            if self.printed.insert(topic.into(), value.clone()).as_ref() != Some(&value) {
                println!("{topic} {value}");
            }
        }
    }

    fn exit(&mut self, _: &mut Cx, _: &Exit) {
        println!("exited true");
    }
}

/// Prints the height of the player's paddle. It is a plugin, because a global scene cannot see
/// another scene's entities.
#[derive(Clone, Serialize, Deserialize)]
struct PaddleProbe;

impl Plugin for PaddleProbe {
    fn wire(wire: &mut Wire<Self>) {
        wire.at(Phase::FrameEnd, |_, cx| {
            let mut paddles = cx.world.iter::<(&Side, &Transform)>();
            if let Some((_, (_, at))) = paddles.find(|(_, (side, _))| **side == Side::Player) {
                println!("paddle {}", if at.pos.y < 150.0 { "high" } else { "low" });
            }
        });
    }
}

fn main() -> std::process::ExitCode {
    if std::env::var_os("PROBE_MISHAPS").is_some() {
        return faults::game().global(Probe::default()).run(faults::Bystander);
    }
    if std::env::var_os("PROBE_TYPING").is_some() {
        return Game::new("probe")
            .standard_flags()
            .scene::<typing::Typing>()
            .global(Probe::default())
            .run(typing::Typing::default());
    }
    if let Ok(subscriber) = std::env::var("PROBE_PROFILED") {
        return profiled::run(&subscriber);
    }
    let Some(gate) = std::env::var_os("PROBE_LOADS_UNTIL") else {
        return arcade().global(Probe::default()).plugin(PaddleProbe).run(Title);
    };
    let game = Game::new("probe").preload::<Texture>("missing.png");
    game.preload_with(wait_for_file(gate.into())).run(Probe::default())
}

async fn wait_for_file(file: PathBuf) -> std::io::Result<()> {
    while !file.try_exists()? {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(())
}
