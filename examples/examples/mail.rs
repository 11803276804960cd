//! Mail: one scene (a mine) sends messages to another (a purse). Space digs.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Found {
    coins: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mine;

impl Scene for Mine {
    const NAME: &str = "mine";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Space, |_, cx| cx.stack.send(Purse::NAME, Found { coins: 5 }));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(480.0, 270.0), Text::new("Press Space to dig")));
        cx.stack.launch(Purse { coins: 0 });
    }
}

#[derive(Serialize, Deserialize)]
struct Purse {
    coins: u32,
}

impl Scene for Purse {
    const NAME: &str = "purse";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|purse, _, found: &Found| purse.coins += found.coins);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(format!("{} coins", self.coins)).color(Color::GOLD);
    }
}

fn main() -> std::process::ExitCode {
    Game::new("mail").standard_flags().run(Mine)
}
