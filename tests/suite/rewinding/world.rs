//! A small game with some of each kind of state, for the other files to go back in.

use std::collections::BTreeMap;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::game;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Gold(pub(super) u32);

/// It is not `Clone`, and has the shapes that only a self-describing format can read.
#[derive(Serialize, Deserialize)]
struct Cargo {
    load: Load,
    #[serde(flatten)]
    labels: BTreeMap<String, Option<Option<f32>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Load {
    Weight(f32),
    Named { name: String },
}

#[derive(Serialize, Deserialize)]
struct Drop;

#[derive(Serialize, Deserialize)]
pub(super) struct Answer(pub(super) u32);

/// Balls fall, pile up and are destroyed. Space adds gold, and Enter goes to the shop.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Yard {
    pub(super) frames: u32,
    pub(super) heard: Vec<String>,
}

impl Scene for Yard {
    const NAME: &str = "yard";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Cargo,)>();
        wire.on(|_, cx, _: &Drop| drop_ball(cx));
        wire.on(|yard, _, answer: &Answer| yard.heard.push(format!("answer {}", answer.0)));
        wire.on(|yard, _, saved: &Saved| yard.heard.push(format!("saved {}", saved.slot)));
        wire.on_press(Key::Space, |_, cx| cx.shared.update(|gold: &mut Gold| gold.0 += 1));
        wire.on_press(Key::Enter, |_, cx| cx.stack.with(Transition::fade(0.2)).go(Shop(0)));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(100.0, 200.0), Collider::rect(400.0, 20.0)));
        cx.timers.every(0.05, Drop);
    }

    fn update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        if cx.input.is_down(Key::Right) {
            cx.camera.set_position(cx.camera.position() + Vec2::X);
        }
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(format!("frame {}", self.frames));
    }
}

fn drop_ball(cx: &mut Cx) {
    let (at, size) = (Transform::at(cx.rng.range(80.0..120.0), 150.0), cx.rng.range(4.0..9.0));
    let ball = cx.world.spawn((at, Body::dynamic(), Collider::circle(size), Shape::circle(size)));
    if cx.rng.chance(0.5) {
        let load = if size > 6.0 { Load::Weight(size) } else { Load::Named { name: "x".into() } };
        cx.world.insert(ball, Cargo { load, labels: [("$odd".into(), Some(None))].into() });
        cx.timers.tween(0.3).opacity(ball, 0.0, 1.0);
    }
    let balls = cx.world.ids::<Shape>();
    if balls.len() > 12 {
        cx.world.destroy(balls[cx.rng.range(0..balls.len())]);
    }
}

/// What its `enter` asks for waits until the transition's swap.
#[derive(Serialize, Deserialize)]
pub(super) struct Shop(u32);

impl Scene for Shop {
    const NAME: &str = "shop";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|shop, _, answer: &Answer| shop.0 += answer.0);
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.shared.update(|gold: &mut Gold| gold.0 += 100);
        cx.tasks.spawn(async { Answer(7) });
        cx.stack.launch(Till(0));
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Till(u32);

impl Scene for Till {
    const NAME: &str = "till";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        let price = self.0 + 1;
        view.button(format!("Pay {price}"), move |till, _| till.0 = price);
    }
}

pub(super) fn yard_game() -> Game {
    game().shared(Gold(0)).scene::<Yard>().scene::<Shop>().scene::<Till>().patience(60.0)
}

pub(super) async fn gold<S: Scene>(game: &mut Headless) -> Result<u32, Error> {
    game.with(|_: &mut S, cx| cx.shared.get::<Gold>().unwrap().0).await
}

/// The frame that the yard shows. Unlike a closure in the scene, looking changes nothing.
pub(super) fn shown_frame(game: &Headless) -> u32 {
    game.texts()
        .iter()
        .find_map(|it| it.strip_prefix("frame ")?.parse().ok())
        .unwrap_or_else(|| panic!("{:?} shows no frame", game.stack()))
}

/// Plays this many frames, and returns the hash after each.
pub(super) async fn hashes(game: &mut Headless, frames: u32) -> Result<Vec<u64>, Error> {
    let mut all = Vec::new();
    for _ in 0..frames {
        game.step(1).await?;
        all.push(game.state_hash().await?);
    }
    Ok(all)
}
