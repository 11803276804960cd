//! Platformer: a fox looks for the key and the door of two levels.

mod assets;
mod bag;
mod enemy;
mod hero;
mod interactables;
mod level;
mod owl;
mod rewinder;
mod scenery;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use self::{
    assets::{CREAM, INK},
    bag::Inventory,
    enemy::{Bat, Slime, Spikes},
    hero::Wounded,
    interactables::{Door, DoorOpened, Lantern, LanternLit},
    level::{LEVELS, WATER_LINE},
    owl::{Dialog, Owl},
    rewinder::Rewinder,
    scenery::{Layer, Motes},
};
pub use self::{
    bag::Bag,
    enemy::Hazard,
    hero::Hero,
    interactables::Pickup,
    level::{Lift, Terrain},
};
use crate::{
    Difficulty, GameOver,
    controls::{DOWN, FIRE, LEFT, REWIND, RIGHT, UP},
    look::{self, CYAN, ROSE},
    menus::Pause,
    screen::{CENTER, SCREEN},
};

/// The score for each heart that is left when the hero reaches a door.
const HEART_BONUS: u32 = 100;

/// One level of the platformer. State that outlasts a level is in the shared [`Bag`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Platformer {
    /// The index of the level, from 0.
    pub level: usize,
    /// Sets the enemies' speed.
    pub difficulty: Difficulty,
    checkpoint: Vec2,
    sprites: Option<Texture>,
    showing_title: TimerId,
}

#[derive(Serialize, Deserialize)]
struct Respawn;

#[derive(Serialize, Deserialize)]
struct LevelDone;

/// Adds the platformer to the arcade, with its files and its other scenes.
pub(crate) fn add_to(game: Game) -> Game {
    let game = assets::preload_all(game).shared(Bag::default());
    let game = game.history(600.0).history_memory(40_000_000).global(Rewinder::default());
    game.entry_point(Platformer::default()).scene::<Inventory>().scene::<Dialog>()
}

impl Scene for Platformer {
    const NAME: &str = "platformer";

    fn wire(wire: &mut Wire<Self>) {
        Pause::on_escape(wire);
        wire.saves::<(Terrain, Lift, Hazard, Layer, Motes)>();
        wire.behaviour::<Hero>();
        wire.behaviour::<Slime>();
        wire.behaviour::<Bat>();
        wire.behaviour::<Spikes>();
        wire.behaviour::<Pickup>();
        wire.behaviour::<Lantern>();
        wire.behaviour::<Door>();
        wire.behaviour::<Owl>();
        wire.at(Phase::BeforeDraw, |_, cx| scenery::scroll(cx));
        wire.on_press(DOWN, |_, cx| Inventory::toggle(cx));
        wire.on(|game, _, difficulty: &Difficulty| game.difficulty = *difficulty);
        wire.on(|game, _, LanternLit(at): &LanternLit| game.checkpoint = *at);
        wire.on(|_, cx, _: &Wounded| {
            lose_heart(cx);
            if Bag::of(cx).hearts() <= 1 {
                remove_hero(cx, ROSE, Respawn);
            }
        });
        wire.on(|game, cx, _: &Respawn| match Bag::of(cx).hearts() {
            0 => GameOver::show(cx, "Out of hearts", Bag::of(cx).score),
            _ => Hero::spawn(cx, game.checkpoint),
        });
        wire.on(|_, cx, _: &DoorOpened| {
            cx.shared.update(|bag: &mut Bag| {
                bag.score += HEART_BONUS * u32::from(bag.hearts());
                bag.has_key = false;
            });
            remove_hero(cx, CREAM, LevelDone);
        });
        wire.on(|game, cx, _: &LevelDone| game.advance_level(cx));
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.level = self.level.min(LEVELS.len() - 1);
        if self.level == 0 {
            cx.shared.update(|bag: &mut Bag| *bag = Bag::default());
            cx.game.clear_history();
        }
        self.difficulty = Difficulty::chosen(cx);
        self.sprites = Some(assets::texture(cx, "sprites"));
        self.checkpoint = LEVELS[self.level].build(cx);
        self.showing_title = cx.timers.after(2.5, ());
        cx.physics.set_gravity(vec2(0.0, hero::GRAVITY));
        cx.camera.set_follow_lag(0.12);
        Hero::spawn(cx, self.checkpoint);
        let tune = cx.assets.sound("platformer/tune.ogg");
        cx.audio.volume(0.6).fade_in(0.5).music(&tune);
    }

    fn update(&mut self, cx: &mut Cx) {
        enemy::set_speed_factor(cx, self.difficulty.speed_factor());
        if cx.world.single::<Hero>().is_some_and(|hero| position(cx, hero).y > WATER_LINE) {
            lose_heart(cx);
            remove_hero(cx, CYAN, Respawn);
        }
    }

    fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
        if exit.next.as_deref() != Some(Self::NAME) {
            cx.audio.fade_out_music(0.5);
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        if let Some(sprites) = &self.sprites {
            Bag::of(cx).hud(view, sprites);
        }
        if cx.stack.contains(Dialog::NAME) {
            return;
        }
        if cx.timers.is_running(self.showing_title) {
            view.panel(Anchor::Top, |view| {
                view.text(LEVELS[self.level].title).bold().color(CREAM);
            })
            .padding(10.0)
            .background(INK.alpha(0.75));
        }
        if !cx.stack.is_paused(Self::NAME) {
            let strip = Shape::rect(if cx.game.uses_touch() { 350.0 } else { 570.0 }, 30.0)
                .rounded(15.0)
                .color(INK.alpha(0.9));
            view.screen_shape(Transform::at(CENTER.x, SCREEN.y - 19.0), strip);
        }
        let keys = "{left} {right} run   ·   {fire} jump   ·   {up} talk   ·   {down} bag   ·   {rewind} rewind";
        look::footer(cx, view, Self::NAME, keys, "Hold Jump to go higher");
        look::touch_controls(
            cx,
            view,
            0.0,
            |view| _ = view.touch_stick_x(LEFT, RIGHT).width(200.0).height(80.0),
            touch_buttons,
        );
    }
}

impl Platformer {
    fn advance_level(&self, cx: &mut Cx) {
        let next = Self { level: self.level + 1, ..Self::default() };
        if next.level < LEVELS.len() {
            // This uses `go`, because `change` to a scene's own name is a restart, which has no
            // transition.
            cx.stack.with(Transition::fade(0.9).color(INK)).go(next);
        } else {
            GameOver::show(cx, "Home at last", Bag::of(cx).score);
        }
    }
}

fn touch_buttons(view: &mut View<Platformer>) {
    view.row(|view| {
        view.touch_button("◀◀", REWIND).size(15.0);
        view.touch_button("Bag", DOWN).size(15.0);
        // The label is the same as the hint over the owl.
        view.touch_button("↑ talk", UP).size(15.0);
        view.touch_button("Jump", FIRE).size(22.0);
    })
    .align_bottom();
}

fn lose_heart(cx: &mut Cx) {
    cx.shared.update(|bag: &mut Bag| bag.hearts_lost += 1);
    cx.time.freeze_for(0.08);
    cx.camera.shake(7.0, 0.3);
    assets::play(cx, "hurt");
}

/// Removes the hero in a puff of particles, and emits `then` a moment later.
fn remove_hero(cx: &mut Cx, color: Color, then: impl Data) {
    if let Some(hero) = cx.world.single::<Hero>() {
        assets::spawn_puff(cx, position(cx, hero), color, 36, 360.0);
        cx.world.destroy(hero);
        cx.timers.after(0.7, then);
    }
}

fn position(cx: &Cx, entity: Entity) -> Vec2 {
    cx.world.get::<Transform>(entity).map_or(Vec2::ZERO, |at| at.pos)
}
