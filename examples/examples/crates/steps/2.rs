use greenroom::{MapOpened, TileMap, prelude::*};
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

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|_, cx, _, _: &MapOpened| {
            let middle = map(cx).bounds().unwrap().center();
            cx.camera.set_position(middle);
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        let file = cx.assets.map(&format!("room{}.tmx", self.number));
        cx.world.spawn((TileMap::new(file),));
        cx.camera.set_zoom(3.0);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.anchored(Anchor::Top, |view| {
            view.text(format!("Room {}  ·  Moves: {}", self.number, self.moves)).size(24.0);
        });
    }
}

fn map(cx: &Cx) -> &TileMap {
    let entity = cx.world.single::<TileMap>().unwrap();
    cx.world.get(entity).unwrap()
}
