//! The scene types. They differ in what they declare, and share one [`Mind`].

use greenroom::{AssetLoaded, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    critter::Critter,
    dice::Dice,
    hook::Hook,
    mind::{Finished, Letter, Mind, Ring},
    plan::KEYS,
};

pub(super) struct Part {
    pub(super) name: &'static str,
    policy: Policy,
    transition: Transition,
    pub(super) is_saved: bool,
    pub(super) on_panic: OnPanic,
    pub(super) is_background: bool,
}

pub(super) const DUNGEON: usize = 2;
pub(super) const MENU: usize = 3;
pub(super) const PLANNER: usize = 7;
/// Its `wire` panics.
pub(super) const BROKEN: usize = 8;
/// A global scene that never panics, and keeps the game from standing still.
pub(super) const DIRECTOR: usize = 9;

pub(super) const PARTS: [Part; 10] = {
    const fn part(name: &'static str, policy: Policy, on_panic: OnPanic) -> Part {
        let transition = Transition::CUT;
        Part { name, policy, transition, is_saved: true, on_panic, is_background: false }
    }
    [
        part("level", Policy::SCREEN, OnPanic::GO_ON),
        Part {
            transition: Transition::fade(0.1),
            ..part("arena", Policy::SCREEN, OnPanic::RESTART)
        },
        part("dungeon", Policy::ALONGSIDE, OnPanic::CHECKPOINT.at_most(5, 1.0)),
        part("menu", Policy::MODAL, OnPanic::STOP),
        part("hud", Policy::OVERLAY, OnPanic::RESTART.at_most(1, 0.5)),
        Part { is_saved: false, ..part("picker", Policy::MODAL, OnPanic::GO_ON) },
        Part { is_background: true, ..part("weather", Policy::OVERLAY, OnPanic::GO_ON) },
        Part { is_background: true, ..part("planner", Policy::OVERLAY, OnPanic::CHECKPOINT) },
        part("broken", Policy::SCREEN, OnPanic::GO_ON),
        part("director", Policy::ALONGSIDE, OnPanic::GO_ON),
    ]
};

#[derive(Serialize, Deserialize)]
pub(super) struct Actor<const PART: usize>(Mind);

macro_rules! cast {
    ($($part:literal)*) => {
        pub(super) fn with_cast(game: Game) -> Game {
            game$(.scene::<Actor<$part>>())*
        }

        pub(super) fn scene(part: usize, dice: Dice) -> AnyScene {
            match part {
                $($part => Actor::<$part>::new(dice).into(),)*
                _ => unreachable!("there is no part {part}"),
            }
        }
    };
}

cast!(0 1 2 3 4 5 6 7 8 9);

impl<const PART: usize> Actor<PART> {
    pub(super) fn new(dice: Dice) -> Self {
        Self(Mind::new(PART, dice))
    }
}

impl<const PART: usize> Scene for Actor<PART> {
    const NAME: &str = PARTS[PART].name;
    const POLICY: Policy = PARTS[PART].policy;
    const TRANSITION: Transition = PARTS[PART].transition;
    const SAVED: bool = PARTS[PART].is_saved;
    const ON_PANIC: OnPanic = PARTS[PART].on_panic;
    const BACKGROUND: bool = PARTS[PART].is_background;

    fn wire(wire: &mut Wire<Self>) {
        if PART == BROKEN {
            Hook::Wire.panic(None);
        }
        wire.behaviour::<Critter>();
        wire.at(Phase::FrameStart, |it, cx| it.0.on(Hook::FrameStart, cx));
        wire.on(|it, cx, letter: &Letter| it.0.read(letter, cx));
        wire.on(|it, cx, _: &Ring| it.0.on(Hook::Timer, cx));
        wire.on(|it, cx, _: &Finished| it.0.on(Hook::TaskResult, cx));
        wire.on(|it, cx, asset: &AssetLoaded| it.0.hear_of_asset(asset, cx));
        wire.on_entity(|it, cx, _, _: &Collided| it.0.on(Hook::Contact, cx));
        if !Self::BACKGROUND {
            wire.on_press(KEYS[0], |it, cx| it.0.on(Hook::Press, cx));
            wire.while_paused().on_press(KEYS[1], |it, cx| it.0.on(Hook::Press, cx));
        }
        if PART.is_multiple_of(3) {
            wire.on(|it, cx, _: &SceneEntered| it.0.hear("entered", cx));
            wire.on(|it, cx, _: &SceneExited| it.0.hear("exited", cx));
            wire.on(|it, cx, _: &SceneRestarted| it.0.hear("restarted", cx));
            wire.on(|it, cx, _: &SceneFailed| it.0.hear("failed", cx));
            wire.on(|it, cx, _: &FocusChanged| it.0.hear("focus", cx));
            wire.on(|it, cx, _: &Fault| it.0.hear("fault", cx));
            wire.on(|it, cx, _: &Saved| it.0.hear("saved", cx));
            wire.on(|it, cx, _: &Loaded| it.0.hear("loaded", cx));
            wire.on(|it, cx, _: &SaveFailed| it.0.hear("save failed", cx));
            wire.on(|it, cx, _: &Quitting| it.0.hear("quitting", cx));
        }
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.0.enter(cx);
    }

    fn restored(&mut self, cx: &mut Cx) {
        self.0.restored(cx);
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        self.0.on(Hook::FixedUpdate, cx);
    }

    fn update(&mut self, cx: &mut Cx) {
        self.0.update(cx);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        self.0.view();
        if PART == MENU {
            view.anchored(Anchor::Center, |view| {
                view.button("Go", |it, cx| it.0.on(Hook::Click, cx));
            });
        }
    }

    fn pause(&mut self, cx: &mut Cx) {
        self.0.on(Hook::Pause, cx);
    }

    fn resume(&mut self, cx: &mut Cx) {
        self.0.on(Hook::Resume, cx);
    }

    fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
        self.0.exit(exit.reason, cx);
    }
}
