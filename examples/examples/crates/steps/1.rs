use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

fn main() -> std::process::ExitCode {
    game().standard_flags().run(Room::new(1))
}

fn game() -> Game {
    Game::new("crates").backdrop(Color::hex(0x161827)).filter(Filter::Nearest)
}

#[derive(Serialize, Deserialize)]
struct Room {
    number: u32,
    moves: u32,
}

impl Room {
    fn new(number: u32) -> Self {
        Self { number, moves: 0 }
    }
}

impl Scene for Room {
    const NAME: &str = "room";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.anchored(Anchor::Top, |view| {
            view.text(format!("Room {}  ·  Moves: {}", self.number, self.moves)).size(24.0);
        });
    }
}
