//! Invaders: a cannon holds a city against waves of aliens.

mod art;
mod defence;
mod fleet;
mod hud;
mod motion;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::{
    defence::Cannon,
    fleet::{Alien, Bomb},
};
use self::{
    defence::{Brick, Gift, Shot},
    fleet::{Fleet, Saucer, WAVES},
    motion::{Flight, Hitbox, for_each_overlap, hitboxes},
};
use crate::{
    Difficulty, GameOver, assets,
    look::{self, AMBER, CYAN, DUSK, MINT, ROSE, SNOW, VIOLET},
    menus::Pause,
    screen::CENTER,
};

const STARTING_CANNONS: u8 = 3;
const TWIN_SECONDS: f32 = 9.0;
const SAUCER_REWARD: u32 = 150;
/// The score for each cannon that is left when a wave is cleared.
const CANNON_BONUS: u32 = 100;
/// The transitions into the second, third and fourth waves.
const TRANSITIONS: [Transition; WAVES.len() - 1] =
    [Transition::iris(1.2), Transition::wipe(1.0).toward(Direction::Down), Transition::fade(1.0)];

/// One of the game's four waves. Each wave is a new scene, which takes over the score and the
/// remaining cannons from the one before.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Invaders {
    /// The score so far. Aliens in the higher rows are worth more.
    pub score: u32,
    /// Sets the speed of the aliens and their bombs.
    pub difficulty: Difficulty,
    /// How many waves came before this one.
    pub waves_cleared: usize,
    /// How many cannons have been destroyed. The game ends at three.
    pub cannons_lost: u8,
    fleet: Fleet,
    /// True once the wave is won or lost. After that, only its last effects play.
    is_decided: bool,
}

/// The events that the scene's timers emit.
#[derive(Serialize, Deserialize)]
enum Cue {
    Bomb,
    Saucer,
    Cannon,
    NextWave,
    End(String),
}

impl Scene for Invaders {
    const NAME: &str = "invaders";

    fn wire(wire: &mut Wire<Self>) {
        Pause::on_escape(wire);
        art::wire(wire);
        wire.saves::<(Alien, Bomb, Saucer, Hitbox)>();
        wire.saves::<(Shot, Gift, Brick)>();
        wire.behaviour::<Cannon>();
        wire.behaviour::<Flight>();
        wire.on(|game, _, difficulty: &Difficulty| game.difficulty = *difficulty);
        wire.on(Self::on_cue);
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.difficulty = Difficulty::chosen(cx);
        self.waves_cleared = self.waves_cleared.min(WAVES.len() - 1);
        art::spawn_city(cx);
        defence::build_bunkers(cx);
        defence::spawn_cannon(cx);
        fleet::spawn_formation(cx, WAVES[self.waves_cleared]);
        show_banner(cx, format!("WAVE {}", self.waves_cleared + 1), SNOW);
        cx.timers.after(1.8, Cue::Bomb);
        cx.timers.after(6.0, Cue::Saucer);
        let theme = cx.assets.sound(assets::INVADERS_THEME);
        cx.audio.fade_in(1.0).music(&theme);
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        if !self.is_decided {
            self.fleet.march(cx, self.speed_factor());
            self.resolve_player_hits(cx);
            self.resolve_enemy_hits(cx);
            self.check_wave_end(cx);
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        look::sky(cx, view);
        hud::show(self, cx, view);
    }

    fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
        if exit.next.as_deref() != Some(Self::NAME) {
            cx.audio.fade_out_music(0.6);
        }
    }
}

impl Invaders {
    fn speed_factor(&self) -> f32 {
        self.difficulty.speed_factor() * (1.0 + 0.1 * self.waves_cleared as f32)
    }

    fn on_cue(&mut self, cx: &mut Cx, cue: &Cue) {
        match cue {
            Cue::NextWave => {
                let Self { score, cannons_lost, waves_cleared, .. } = *self;
                let transition = TRANSITIONS[waves_cleared].color(DUSK);
                let waves_cleared = waves_cleared + 1;
                let next = Self { score, cannons_lost, waves_cleared, ..Self::default() };
                // This uses `go`, because `change` to a scene's own name is a restart, which has no
                // transition.
                cx.stack.with(transition).go(next);
            }
            Cue::End(verdict) => GameOver::show(cx, verdict, self.score),
            Cue::Cannon => defence::spawn_cannon(cx),
            _ if self.is_decided => {}
            Cue::Bomb => {
                fleet::drop_bomb(cx, self.speed_factor());
                cx.timers.after(cx.rng.range(0.45..1.1) / self.speed_factor(), Cue::Bomb);
            }
            Cue::Saucer => {
                fleet::spawn_saucer(cx);
                cx.timers.after(cx.rng.range(12.0..16.0), Cue::Saucer);
            }
        }
    }

    fn resolve_player_hits(&mut self, cx: &mut Cx) {
        for_each_overlap::<Shot, Brick>(cx, defence::damage_brick);
        for_each_overlap::<Shot, Bomb>(cx, |cx, shot, bomb, at| {
            self.destroy_target(cx, [shot, bomb], at, 5, ROSE)
        });
        for_each_overlap::<Shot, Alien>(cx, |cx, shot, alien, at| {
            if let Some(&Alien { reward, color }) = cx.world.get(alien) {
                self.destroy_target(cx, [shot, alien], at, reward, color);
            }
        });
        for_each_overlap::<Shot, Saucer>(cx, |cx, shot, saucer, at| {
            self.destroy_target(cx, [shot, saucer], at, SAUCER_REWARD, VIOLET);
            look::burst(cx, at, VIOLET, 130.0);
            defence::drop_gift(cx, at);
        });
        for_each_overlap::<Cannon, Gift>(cx, |cx, cannon, gift, at| {
            cx.world.destroy(gift);
            if let Some(it) = cx.world.get_mut::<Cannon>(cannon) {
                it.twin_shots = cx.timers.after(TWIN_SECONDS, ());
            }
            look::float_text(cx, at, "TWIN SHOTS", AMBER);
            assets::play(cx, assets::REWARD, 1.0);
        });
    }

    fn destroy_target(
        &mut self,
        cx: &mut Cx,
        pair: [Entity; 2],
        at: Vec2,
        reward: u32,
        color: Color,
    ) {
        self.score += reward;
        pair.into_iter().for_each(|entity| cx.world.destroy(entity));
        art::explode(cx, at, color, 1);
        look::float_text(cx, at - vec2(0.0, 16.0), format!("+{reward}"), color);
        cx.camera.shake(2.0, 0.12);
        let pitch = cx.rng.range(0.9..1.2);
        assets::play(cx, assets::HIT, pitch);
    }

    fn resolve_enemy_hits(&mut self, cx: &mut Cx) {
        for_each_overlap::<Bomb, Brick>(cx, defence::damage_brick);
        for_each_overlap::<Alien, Brick>(cx, |cx, _, brick, _| cx.world.destroy(brick));
        for_each_overlap::<Bomb, Cannon>(cx, |cx, bomb, cannon, at| {
            if cx.world.get::<Cannon>(cannon).is_some_and(|it| !cx.timers.is_running(it.shield)) {
                cx.world.destroy(bomb);
                self.cannons_lost += 1;
                destroy_cannon(cx, cannon, at);
                if self.cannons_lost < STARTING_CANNONS {
                    cx.timers.after(1.0, Cue::Cannon);
                }
            }
        });
        for (bomb, area) in hitboxes::<Bomb>(cx) {
            if area.min.y > defence::CANNON_Y {
                cx.world.destroy(bomb);
                art::spawn_debris(cx, area.max, ROSE, 8);
            }
        }
    }

    fn check_wave_end(&mut self, cx: &mut Cx) {
        let aliens = hitboxes::<Alien>(cx);
        let next_cue = if self.cannons_lost >= STARTING_CANNONS {
            Cue::End("Out of cannons".into())
        } else if aliens.iter().any(|(_, it)| it.max.y > defence::CANNON_Y - 16.0) {
            for (cannon, area) in hitboxes::<Cannon>(cx) {
                destroy_cannon(cx, cannon, area.center());
            }
            Cue::End("They have landed".into())
        } else if aliens.is_empty() {
            self.award_clear_bonus(cx);
            let is_last = self.waves_cleared + 1 == WAVES.len();
            if is_last { Cue::End("The city is saved".into()) } else { Cue::NextWave }
        } else {
            return;
        };
        self.is_decided = true;
        cx.timers.after(1.5, next_cue);
    }

    fn award_clear_bonus(&mut self, cx: &mut Cx) {
        let bonus = CANNON_BONUS * u32::from(STARTING_CANNONS - self.cannons_lost);
        self.score += bonus;
        for (bomb, area) in hitboxes::<Bomb>(cx) {
            cx.world.destroy(bomb);
            art::spawn_debris(cx, area.center(), ROSE, 8);
        }
        show_banner(cx, format!("CLEAR  +{bonus}"), MINT);
        assets::play(cx, assets::FANFARE, 1.0);
    }
}

fn destroy_cannon(cx: &mut Cx, cannon: Entity, at: Vec2) {
    cx.world.destroy(cannon);
    art::explode(cx, at, CYAN, 2);
    look::burst(cx, at, CYAN, 180.0);
    cx.time.freeze_for(0.15);
    cx.camera.shake(11.0, 0.5);
    assets::play(cx, assets::BLAST, 1.0);
}

/// Shows large text between the fleet and the bunkers, and fades it out.
fn show_banner(cx: &mut Cx, text: String, color: Color) {
    let text = Text::new(text).size(44.0).bold().color(color);
    let text = cx.world.spawn((Transform::at(CENTER.x, 335.0).z(6.0), text));
    look::bounce(cx, text);
    look::fade(cx, text, 1.8);
}
