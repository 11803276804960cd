use greenroom::{MapOpened, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

fn main() -> std::process::ExitCode {
    game().standard_flags().run(Title)
}

fn game() -> Game {
    Game::new("crates")
        .backdrop(Color::hex(0x161827))
        .filter(Filter::Nearest)
        .action("left", [Key::Left, Key::A])
        .action("right", [Key::Right, Key::D])
        .action("up", [Key::Up, Key::W])
        .action("down", [Key::Down, Key::S])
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
    const TRANSITION: Transition = Transition::fade(0.4);

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|_, cx, _, _: &MapOpened| {
            let middle = map(cx).bounds().unwrap().center();
            cx.camera.set_position(middle);
        });
        wire_pieces(wire);
        wire_menus(wire);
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

#[derive(Serialize, Deserialize)]
struct Hero;
#[derive(Serialize, Deserialize)]
struct Crate;
/// Where a piece is for the rules. Its `Transform` slides after it.
#[derive(Serialize, Deserialize)]
struct Cell((i32, i32));

fn wire_pieces(wire: &mut Wire<Room>) {
    wire.object::<Hero>("Hero");
    wire.object::<Crate>("Crate");
    wire.tagged::<Hero>().on(|_, cx, piece, _: &Added| place(cx, piece));
    wire.tagged::<Crate>().on(|_, cx, piece, _: &Added| place(cx, piece));
    wire.on_press("left", |room, cx| walk(room, cx, -1, 0));
    wire.on_press("right", |room, cx| walk(room, cx, 1, 0));
    wire.on_press("up", |room, cx| walk(room, cx, 0, -1));
    wire.on_press("down", |room, cx| walk(room, cx, 0, 1));
    wire.on_press(Key::R, |room, cx| cx.stack.change(Room::new(room.number)));
}

fn place(cx: &mut Cx, piece: Entity) {
    let at = cx.world.get::<Transform>(piece).unwrap().pos;
    let cell = map(cx).cell_at("Floor", at).unwrap();
    cx.world.insert(piece, Cell(cell));
}

fn walk(room: &mut Room, cx: &mut Cx, dx: i32, dy: i32) {
    // There is no hero until the map has loaded.
    let Some(hero) = cx.world.single::<Hero>() else { return };
    let (x, y) = cx.world.get::<Cell>(hero).unwrap().0;
    let (next, beyond) = ((x + dx, y + dy), (x + 2 * dx, y + 2 * dy));
    if is_solved(cx) || is(cx, next, "wall") {
        return;
    }
    if let Some(pushed) = crate_at(cx, next) {
        if is(cx, beyond, "wall") || crate_at(cx, beyond).is_some() {
            return;
        }
        slide(cx, pushed, beyond);
        let tile = if is(cx, beyond, "goal") { 4 } else { 3 };
        let look = Sprite::new(cx.assets.texture("tiles.png")).sheet(16.0, 16.0).cell(tile);
        cx.world.insert(pushed, look);
    }
    slide(cx, hero, next);
    room.moves += 1;
    if is_solved(cx) {
        // The wait lets the last crate finish its slide.
        cx.timers.after(0.4, Won);
    }
}

fn slide(cx: &mut Cx, piece: Entity, cell: (i32, i32)) {
    let from = cx.world.get::<Transform>(piece).unwrap().pos;
    let to = map(cx).cell_center("Floor", cell).unwrap();
    cx.timers.tween(0.12).ease(Ease::OutQuad).position(piece, from, to);
    cx.world.insert(piece, Cell(cell));
}

fn is(cx: &Cx, cell: (i32, i32), class: &str) -> bool {
    map(cx).is("Floor", cell, class)
}

fn crate_at(cx: &Cx, cell: (i32, i32)) -> Option<Entity> {
    let mut crates = cx.world.iter::<(&Crate, &Cell)>();
    crates.find(|(_, (_, at))| at.0 == cell).map(|(entity, _)| entity)
}

fn is_solved(cx: &Cx) -> bool {
    cx.world.iter::<(&Crate, &Cell)>().all(|(_, (_, at))| is(cx, at.0, "goal"))
}

const ROOMS: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Won;

fn wire_menus(wire: &mut Wire<Room>) {
    wire.on(|room, cx, _: &Won| cx.stack.push(Solved { room: room.number }));
}

#[derive(Serialize, Deserialize)]
struct Title;

impl Scene for Title {
    const NAME: &str = "title";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            let art = Sprite::new(view.texture("tiles.png")).sheet(16.0, 16.0);
            view.row(|view| {
                for tile in [5, 3, 2] {
                    view.sprite(art.clone().cell(tile)).width(64.0);
                }
            });
            view.text("CRATES").size(56.0).bold();
            view.text("The arrows walk. R starts a room again.");
            view.button("New game", |_, cx| cx.stack.go(Room::new(1)));
        });
    }
}

#[derive(Serialize, Deserialize)]
struct Solved {
    room: u32,
}

impl Scene for Solved {
    const NAME: &str = "solved";
    const POLICY: Policy = Policy::MODAL;

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Bottom, |view| {
            if self.room < ROOMS {
                view.button("Next room", |solved, cx| cx.stack.go(Room::new(solved.room + 1)));
            } else {
                view.button("All solved!", |_, cx| cx.stack.go(Title));
            }
        });
    }
}
