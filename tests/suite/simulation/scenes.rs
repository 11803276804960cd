//! The simulation's scene types. They differ only in the constants that they declare, and each
//! passes its hooks on to a [`SceneState`].

use greenroom::{AssetLoaded, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    actions::Errand,
    checker::checker,
    critter::Critter,
    hook::Hook,
    plan::KEYS,
    rng::Rng,
    scene_state::{Letter, SceneState, TaskFinished, TimerFired},
};

/// The constants that one scene type declares.
pub(super) struct SceneKind {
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
/// The scene whose `wire` panics.
pub(super) const BROKEN: usize = 8;
/// A global scene that never panics, and keeps the game from standing still.
pub(super) const DIRECTOR: usize = 9;

/// The constants above, and every `kind: usize` in the simulation, are indices into this.
pub(super) const SCENE_KINDS: [SceneKind; 10] = {
    const fn kind(name: &'static str, policy: Policy, on_panic: OnPanic) -> SceneKind {
        let transition = Transition::CUT;
        SceneKind { name, policy, transition, is_saved: true, on_panic, is_background: false }
    }
    [
        kind("level", Policy::SCREEN, OnPanic::GO_ON),
        SceneKind {
            transition: Transition::fade(0.1),
            ..kind("arena", Policy::SCREEN, OnPanic::RESTART)
        },
        kind("dungeon", Policy::ALONGSIDE, OnPanic::CHECKPOINT.at_most(5, 1.0)),
        kind("menu", Policy::MODAL, OnPanic::STOP),
        kind("hud", Policy::OVERLAY, OnPanic::RESTART.at_most(1, 0.5)),
        SceneKind { is_saved: false, ..kind("picker", Policy::MODAL, OnPanic::GO_ON) },
        SceneKind { is_background: true, ..kind("weather", Policy::OVERLAY, OnPanic::GO_ON) },
        SceneKind { is_background: true, ..kind("planner", Policy::OVERLAY, OnPanic::CHECKPOINT) },
        kind("broken", Policy::SCREEN, OnPanic::GO_ON),
        kind("director", Policy::ALONGSIDE, OnPanic::GO_ON),
    ]
};

#[derive(Serialize, Deserialize)]
pub(super) struct SimScene<const KIND: usize>(SceneState);

macro_rules! scene_types {
    ($($kind:literal)*) => {
        pub(super) fn with_scenes(game: Game) -> Game {
            game$(.scene::<SimScene<$kind>>())*
        }

        pub(super) fn new_scene(kind: usize, rng: Rng) -> AnyScene {
            match kind {
                $($kind => SimScene::<$kind>::new(rng).into(),)*
                _ => unreachable!("there is no part {kind}"),
            }
        }
    };
}

scene_types!(0 1 2 3 4 5 6 7 8 9);

impl<const KIND: usize> SimScene<KIND> {
    pub(super) fn new(rng: Rng) -> Self {
        Self(SceneState::new(KIND, rng))
    }
}

impl<const KIND: usize> Scene for SimScene<KIND> {
    const NAME: &str = SCENE_KINDS[KIND].name;
    const POLICY: Policy = SCENE_KINDS[KIND].policy;
    const TRANSITION: Transition = SCENE_KINDS[KIND].transition;
    const SAVED: bool = SCENE_KINDS[KIND].is_saved;
    const ON_PANIC: OnPanic = SCENE_KINDS[KIND].on_panic;
    const BACKGROUND: bool = SCENE_KINDS[KIND].is_background;

    fn wire(wire: &mut Wire<Self>) {
        if KIND == BROKEN {
            Hook::Wire.panic(None);
        }
        wire.behaviour::<Critter>();
        wire.saved_script::<Errand>();
        wire.at(Phase::FrameStart, |it, cx| it.0.on(Hook::FrameStart, cx));
        wire.on(|it, cx, letter: &Letter| it.0.on_letter(letter, cx));
        wire.on(|it, cx, _: &TimerFired| it.0.on(Hook::Timer, cx));
        wire.on(|it, cx, _: &TaskFinished| it.0.on(Hook::TaskResult, cx));
        wire.on(|it, cx, asset: &AssetLoaded| it.0.on_asset_loaded(asset, cx));
        wire.on_entity(|it, cx, _, _: &Collided| it.0.on(Hook::Contact, cx));
        if !Self::BACKGROUND {
            let [first, second]: [Button; 2] = match checker().is_online() {
                true => ["a".into(), "b".into()],
                false => [KEYS[0].into(), KEYS[1].into()],
            };
            wire.on_press(first, |it, cx| it.0.on(Hook::Press, cx));
            wire.while_paused().on_press(second, |it, cx| it.0.on(Hook::Press, cx));
        }
        if KIND.is_multiple_of(3) {
            wire.on(|it, cx, _: &SceneEntered| it.0.on_engine_event("entered", cx));
            wire.on(|it, cx, _: &SceneExited| it.0.on_engine_event("exited", cx));
            wire.on(|it, cx, _: &SceneRestarted| it.0.on_engine_event("restarted", cx));
            wire.on(|it, cx, _: &SceneFailed| it.0.on_engine_event("failed", cx));
            wire.on(|it, cx, _: &FocusChanged| it.0.on_engine_event("focus", cx));
            wire.on(|it, cx, _: &Fault| it.0.on_engine_event("fault", cx));
            wire.on(|it, cx, _: &Saved| it.0.on_engine_event("saved", cx));
            wire.on(|it, cx, _: &Loaded| it.0.on_engine_event("loaded", cx));
            wire.on(|it, cx, _: &SaveFailed| it.0.on_engine_event("save failed", cx));
            wire.on(|it, cx, _: &Quitting| it.0.on_engine_event("quitting", cx));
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
        if KIND == MENU {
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
