//! The state and the hooks of a simulated scene. Each hook reports to the checker, may perform
//! random actions, and may panic.

use std::{thread::sleep, time::Duration};

use greenroom::{AssetLoaded, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    checker::checker,
    critter::Critter,
    hook::Hook,
    lifecycles::InstanceId,
    mail::LetterId,
    plan::{KEYS, SceneSettings, Timing},
    rng::Rng,
    scenes::DIRECTOR,
};

#[derive(Serialize, Deserialize)]
pub(super) struct SceneState {
    pub(super) kind: usize,
    pub(super) rng: Rng,
    /// The scene that this one last asked to start, which may not be running yet.
    pub(super) child: Option<SceneId>,
    /// A hook that panics whenever it runs. `view` and the `restored` hooks run more often in a run
    /// with loads, so they cannot draw random numbers to decide.
    pub(super) always_panics_in: Option<Hook>,
    #[serde(skip)]
    instance: Option<InstanceId>,
    #[serde(skip)]
    panics_when_dropped: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Letter {
    pub(super) payload: u64,
    /// Left out of the hash, since it depends on the order in which workers run scenes. So a letter
    /// that comes from a save has none.
    #[serde(skip)]
    pub(super) letter_id: Option<LetterId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TimerFired;

#[derive(Serialize, Deserialize)]
pub(super) struct TaskFinished;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SharedRng(pub(super) Rng);

impl SceneState {
    pub(super) fn new(kind: usize, rng: Rng) -> Self {
        Self {
            kind,
            rng,
            child: None,
            always_panics_in: None,
            instance: None,
            panics_when_dropped: false,
        }
    }

    pub(super) fn instance(&self) -> InstanceId {
        let any = || checker().is_off().then(InstanceId::default);
        self.instance.or_else(any).expect("a hook ran before `enter` or `restored`")
    }

    pub(super) fn enter(&mut self, cx: &mut Cx) {
        self.instance = Some(checker().begin(cx.stack.me(), self.kind, Hook::Enter));
        self.on(Hook::Enter, cx);
    }

    pub(super) fn restored(&mut self, cx: &mut Cx) {
        let instance =
            *self.instance.insert(checker().begin(cx.stack.me(), self.kind, Hook::Restored));
        for (_, critter) in cx.world.each::<&mut Critter>() {
            critter.attach_to(instance, self.always_panics_in == Some(Hook::BehaviourRestored));
        }
        self.panic_if_broken(Hook::Restored);
    }

    pub(super) fn update(&mut self, cx: &mut Cx) {
        let held = match cx.online.is_in_match() {
            true => (0..cx.players.count())
                .fold(0, |all, it| 2 * all + usize::from(cx.input.player(it).is_down("a"))),
            false => KEYS.iter().filter(|&&key| cx.input.is_down(key)).count(),
        };
        self.rng.mix_in(held as u64 ^ cx.shared.get::<SharedRng>().map_or(0, |shared| shared.0.0));
        self.on(Hook::Update, cx);
        if self.kind == DIRECTOR {
            self.keep_game_moving(cx);
        }
    }

    pub(super) fn view(&self) {
        let instance = self.instance();
        checker().ran(instance, Hook::View);
        self.panic_if_broken(Hook::View);
    }

    pub(super) fn on_letter(&mut self, letter: &Letter, cx: &mut Cx) {
        let instance = self.instance();
        checker().received(letter.letter_id, instance);
        self.rng.mix_in(letter.payload);
        self.on(Hook::Mail, cx);
    }

    pub(super) fn on_engine_event(&mut self, what: &'static str, cx: &mut Cx) {
        checker().count("heard", what);
        self.on(Hook::Announcement, cx);
    }

    pub(super) fn on_asset_loaded(&mut self, asset: &AssetLoaded, cx: &mut Cx) {
        checker().count("asset", if asset.failed { "failed" } else { "loaded" });
        self.on(Hook::Asset, cx);
    }

    pub(super) fn exit(&mut self, reason: ExitReason, cx: &mut Cx) {
        let instance = self.instance();
        let settings = checker().exit(instance, reason, self.rng.0);
        if let Some(settings) = settings {
            self.panics_when_dropped = self.may_fail(&settings, cx) && self.rng.one_in(40);
            self.act(Hook::Exit, &settings, cx);
        }
    }

    pub(super) fn on(&mut self, hook: Hook, cx: &mut Cx) {
        let instance = self.instance();
        let settings = checker().ran(instance, hook);
        if let Some(settings) = settings {
            self.act(hook, &settings, cx);
        }
    }

    /// Whether this scene may now panic or misuse the engine on purpose.
    pub(super) fn may_fail(&self, settings: &SceneSettings, cx: &Cx) -> bool {
        self.kind != DIRECTOR && cx.time.game_elapsed() > settings.no_faults_until
    }

    fn act(&mut self, hook: Hook, settings: &SceneSettings, cx: &mut Cx) {
        // The time is mixed in, or a restarted scene would only repeat itself.
        self.rng.mix_in(cx.time.game_elapsed().to_bits() ^ hook as u64);
        let weight = hook.weight();
        if self.rng.below(settings.action_odds * 3) < weight {
            for _ in 0..self.rng.pick(&[1, 1, 2, 4]) {
                let action = self.rng.pick(&settings.actions);
                self.perform(action, hook, settings, cx);
            }
        }
        if settings.rewinds || settings.is_online {
            self.perform_rewinding(weight, cx);
        }
        if settings.timing == Timing::RealTime && self.rng.one_in(150) {
            sleep(Duration::from_millis(10));
        }
        if self.may_fail(settings, cx) && self.rng.below(settings.panic_odds) < weight * weight {
            hook.panic(self.instance);
        }
    }

    fn panic_if_broken(&self, hook: Hook) {
        if self.always_panics_in == Some(hook) {
            hook.panic(self.instance);
        }
    }
}

impl Drop for SceneState {
    fn drop(&mut self) {
        let instance = self.instance.filter(|_| !checker().is_off());
        instance.into_iter().for_each(|instance| checker().lifecycles.dropped(instance));
        if self.panics_when_dropped {
            Hook::Drop.panic(self.instance);
        }
    }
}
