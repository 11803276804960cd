//! A game that binds a gamepad's button, beeps while it is held, and prints the stick's last
//! position as it exits. L starts a looping sound.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Beeper {
    beeps: u32,
    stick: Vec2,
}

impl Scene for Beeper {
    const NAME: &str = "beeper";

    fn update(&mut self, cx: &mut Cx) {
        if cx.input.just_pressed(Key::L) {
            cx.audio.set_mute_on_blur(false);
            cx.audio.looping().beep(440.0, 1.0);
        }
        self.stick = cx.input.left_stick();
        if cx.input.is_down("beep") {
            self.beeps += 1;
            cx.audio.beep(440.0, 0.01);
        }
    }

    fn exit(&mut self, _: &mut Cx, _: &Exit) {
        println!("{} beeps, stick {}", self.beeps, self.stick);
    }
}

fn main() -> std::process::ExitCode {
    let game = Game::new("beeper").size(64, 64).dead_zone(0.0).action("beep", [Pad::South]);
    game.standard_flags().run(Beeper::default())
}
