//! The inspector, used through its own buttons as a person would.

mod editing;
mod looking;
mod random_use;
mod timeline;

use greenroom::{Drawn, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::game;

/// Where the side panel begins, in a game of the default size.
const SIDE: f32 = 604.0;
const HERO: Vec2 = vec2(100.0, 100.0);

/// It is never registered, as the inspector needs none of that.
#[derive(Serialize, Deserialize)]
struct Hero {
    health: u8,
    mood: Mood,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Mood {
    Calm,
    Angry,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Purse {
    gold: u32,
}

#[derive(Serialize, Deserialize)]
struct Wave {
    size: u32,
}

#[derive(Serialize, Deserialize)]
struct Scored(u32);

/// H hurts the hero and tells the HUD, E heals, M opens the menu, and P panics.
#[derive(Default, Serialize, Deserialize)]
struct Level {
    ticks: u32,
    clicks: u32,
    enemies: u32,
    #[serde(skip)]
    is_restored: bool,
}

impl Scene for Level {
    const NAME: &str = "level";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|level, _, wave: &Wave| level.enemies += wave.size);
        wire.on_press(Key::H, |level, cx| {
            cx.world.each::<&mut Hero>().for_each(|(_, hero)| hero.health -= 1);
            cx.stack.send("hud", Scored(level.ticks));
        });
        wire.on_press(Key::E, |_, cx| {
            cx.world.each::<&mut Hero>().for_each(|(_, it)| it.health += 1)
        });
        wire.on_press(Key::M, |_, cx| cx.stack.push(Menu));
        wire.on_press(Key::P, |_, _| -> () { panic!("the floor is missing") });
        wire.on_press(Mouse::Left, |level, _| level.clicks += 1);
    }

    fn enter(&mut self, cx: &mut Cx) {
        let looks = (Transform::from(HERO), Shape::rect(40.0, 40.0));
        let hero = cx.world.spawn((Name::new("hero"), Hero { health: 9, mood: Mood::Calm }));
        cx.world.insert_all(hero, looks);
        let hat = cx.world.spawn((Name::new("hat"), Transform::at(0.0, -40.0), Shape::circle(8.0)));
        cx.world.spawn((
            Transform::at(300.0, 0.0),
            Shape::circle(9.0),
            Body::dynamic(),
            Collider::circle(9.0),
        ));
        cx.world.set_parent(hat, hero);
        cx.timers.every(5.0, Wave { size: 3 });
        cx.stack.launch(Hud);
    }

    fn restored(&mut self, _: &mut Cx) {
        self.is_restored = true;
    }

    fn update(&mut self, _: &mut Cx) {
        self.ticks += 1;
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(format!("tick {}", self.ticks));
    }
}

#[derive(Serialize, Deserialize)]
struct Hud;

impl Scene for Hud {
    const NAME: &str = "hud";
    const POLICY: Policy = Policy::OVERLAY;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, _: &Scored| ());
    }
}

#[derive(Serialize, Deserialize)]
struct Menu;

impl Scene for Menu {
    const NAME: &str = "menu";
    const POLICY: Policy = Policy::MODAL;
}

fn level_game() -> Game {
    game().shared(Purse::default())
}

/// A game that has played one frame, in which the inspector was opened.
async fn opened(game: Game) -> Result<Headless, Error> {
    let mut game = game.headless(Level::default()).await?;
    game.tap(Key::F4).await?;
    Ok(game)
}

#[track_caller]
fn assert_shows(game: &Headless, parts: &[&str]) {
    let all = game.texts().join(" ");
    parts.iter().for_each(|part| assert!(all.contains(part), "{part:?} is not in: {all}"));
}

fn hides(game: &Headless, part: &str) -> bool {
    !game.texts().join(" ").contains(part)
}

/// The text after the first field of this name.
#[track_caller]
fn value_beside(game: &Headless, field: &str) -> Drawn {
    let mut texts =
        game.drawn().into_iter().filter(|it| it.text.is_some() && it.bounds.min.x > SIDE);
    texts.find(|it| it.text.as_deref() == Some(field));
    texts.next().unwrap_or_else(|| panic!("{field} is not in {:?}", game.texts()))
}

#[track_caller]
pub(crate) fn value_of(game: &Headless, field: &str) -> String {
    value_beside(game, field).text.unwrap()
}

/// Clicks the field's value, types a new one and presses Enter.
pub(crate) async fn edit(game: &mut Headless, field: &str, value: &str) -> Result<(), Error> {
    game.click_at(value_beside(game, field).bounds.center()).await?;
    retype(game, value).await
}

async fn retype(game: &mut Headless, value: &str) -> Result<(), Error> {
    game.type_text(value);
    game.tap(Key::Enter).await
}

#[track_caller]
pub(crate) fn shown_frame(game: &Headless) -> u64 {
    game.texts().iter().rev().find_map(|it| it.strip_prefix("frame ")?.parse().ok()).unwrap()
}

/// The point of the timeline at this share of its length.
pub(crate) fn on_timeline(share: f32) -> Vec2 {
    vec2(15.2 + 929.6 * share, 500.0)
}

async fn level<R: Send + 'static>(game: &mut Headless, read: fn(&Level) -> R) -> Result<R, Error> {
    game.with(move |level: &mut Level, _| read(level)).await
}
