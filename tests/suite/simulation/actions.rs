//! The random actions that a simulated scene performs on the game.

use std::time::Duration;

use greenroom::{SavedScript, Steps, Target, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    checker::{RunningTask, checker},
    critter::Critter,
    hook::Hook,
    mail::Address,
    plan::{SLOTS, SceneSettings, Timing},
    rng::Rng,
    scene_state::{Letter, SceneState, SharedRng, TaskFinished, TimerFired},
    scenes::{self, BROKEN, DIRECTOR, DUNGEON, PLANNER, SCENE_KINDS},
};

/// Once this many scenes are running, an action that would add one pops one instead.
const MAX_SCENES: usize = 6;
/// The limits of a game with `has_low_limits`, each with the name that its faults give it.
pub(super) const LOW_LIMITS: [(Limit, &str, usize); 8] = [
    (Limit::Mail, "Mail", 8),
    (Limit::Requests, "Requests", 8),
    (Limit::Sounds, "Sounds", 4),
    (Limit::Saves, "Saves", 2),
    (Limit::Tasks, "Tasks", 4),
    (Limit::Timers, "Timers", 8),
    (Limit::StackChain, "StackChain", 3),
    (Limit::Scenes, "Scenes", MAX_SCENES),
];

named! {
    Action: SOMETIMES [
        Push Launch Replace Change Go AddGlobal Pop PopAll Close CloseWith Stop
        Pause Resume ScaleScene PauseGame ScaleGame PauseOnBlur Quit
        Send SendToChild SendByName Broadcast UpdateShared
        Effect Timer Tween Closure Script Spawn Task Asset Sound
        Save Load SetData DeleteSave Checkpoint Weaken Misuse Flood
    ]
}

impl Action {
    /// The actions that every seed has. A seed has only some of those in `SOMETIMES`.
    pub(super) const ALWAYS: [Self; 5] =
        [Self::Push, Self::Send, Self::Send, Self::SendToChild, Self::Broadcast];
}

impl SceneState {
    /// Performs the action and tells the checker, unless the action does not apply to this scene
    /// now.
    pub(super) fn perform(
        &mut self,
        action: Action,
        hook: Hook,
        settings: &SceneSettings,
        cx: &mut Cx,
    ) {
        let (instance, may_fail) = (self.instance(), self.may_fail(settings, cx));
        let other = self.rng.below(cx.stack.scenes().len());
        let (other, other_name) = (cx.stack.scenes()[other].id, cx.stack.scenes()[other].name);
        let other_is_not_director = ![SCENE_KINDS[DIRECTOR].name, "referee"].contains(&other_name);
        let (seconds, scale) =
            (self.rng.pick(&[0.0, 0.03, 0.1, 0.2]), self.rng.pick(&[0.0, 0.25, 1.0, 1.0, 2.0]));
        let fails = may_fail && self.rng.one_in(6);
        match action {
            Action::Change | Action::Close | Action::CloseWith if self.kind == DIRECTOR => return,
            Action::Stop | Action::Pause if !other_is_not_director => return,
            Action::Go | Action::PopAll | Action::Load | Action::PauseGame
                if !self.rng.one_in(4) =>
            {
                return;
            }
            Action::Quit if !self.rng.one_in(100) => return,
            Action::Push
            | Action::Launch
            | Action::Replace
            | Action::Change
            | Action::Go
            | Action::AddGlobal => {
                return self.start(action, may_fail, cx);
            }
            Action::Pop => self.request(cx).pop(),
            Action::PopAll => self.request(cx).pop_all(),
            Action::Close => self.request(cx).close(),
            Action::CloseWith => {
                let answer = self.letter(Address::Opener, hook, cx);
                self.request(cx).close_with(answer);
            }
            Action::Stop => self.request(cx).stop(other),
            Action::Pause => cx.stack.pause(other),
            Action::Resume => cx.stack.resume(other),
            Action::ScaleScene => cx.stack.set_time_scale(other, scale),
            Action::PauseGame => cx.game.set_paused(true),
            Action::ScaleGame => cx.game.set_time_scale(scale),
            Action::PauseOnBlur => cx.game.set_pause_on_blur(self.rng.one_in(2)),
            Action::Quit => cx.game.quit(),
            Action::Send => self.send(Address::Id(other), other, hook, cx),
            Action::SendToChild => match self.child {
                Some(child) if may_fail => self.send(Address::Id(child), child, hook, cx),
                _ => return,
            },
            Action::SendByName => {
                let name =
                    if may_fail { SCENE_KINDS[self.rng.below(BROKEN)].name } else { other_name };
                self.send(Address::Name(name), name, hook, cx);
            }
            Action::Broadcast => {
                let letter = self.letter(Address::Everyone, hook, cx);
                cx.stack.broadcast(letter);
            }
            Action::UpdateShared => {
                let Letter { payload, letter_id } = self.letter(Address::Shared, hook, cx);
                cx.shared.update(move |shared: &mut SharedRng| {
                    checker().applied(letter_id);
                    shared.0.mix_in(payload);
                    if fails {
                        Hook::SharedUpdate.panic(Some(instance));
                    }
                });
            }
            Action::Effect => drop(cx.time.effect().key("slow").lasting(seconds).scale_by(scale)),
            Action::Timer => drop(cx.timers.timer().times(3).every(seconds + 0.01, TimerFired)),
            Action::Tween => match cx.world.ids::<Critter>().first() {
                Some(&critter) => {
                    cx.timers.tween(seconds).then(TimerFired).rotation(critter, 0.0, 1.0);
                }
                None => return,
            },
            Action::Closure => drop(cx.timers.call_after(seconds, move |_| {
                checker().ran(instance, Hook::Closure);
                if fails {
                    Hook::Closure.panic(Some(instance));
                }
            })),
            Action::Script => drop(cx.timers.script(async move |script| {
                script.wait(seconds).await;
                checker().ran(instance, Hook::Script);
                if fails {
                    Hook::Script.panic(Some(instance));
                }
            })),
            Action::Spawn => Critter::spawn(instance, self.rng.split(), may_fail, cx),
            Action::Task => self.spawn_task(settings, fails, cx),
            Action::Asset => {
                let kind =
                    if fails { self.rng.pick(&["missing", "bad", "panics"]) } else { "good" };
                cx.assets.json(&format!("{kind}/{}", self.rng.below(4)));
            }
            Action::Sound => drop(cx.audio.beep(440.0, 0.1)),
            Action::Save => drop(cx.saves.save(self.rng.pick(&SLOTS))),
            Action::Load => drop(cx.saves.load(self.rng.pick(&SLOTS))),
            Action::SetData => drop(cx.saves.set_data("best", &self.rng.next_u64())),
            Action::DeleteSave if self.rng.one_in(4) => {
                cx.saves.delete(self.rng.pick(&SLOTS));
            }
            Action::Checkpoint if [DUNGEON, PLANNER].contains(&self.kind) => cx.saves.checkpoint(),
            // Chooses a hook that will panic whenever it runs.
            Action::Weaken if may_fail => {
                let hook = self.rng.pick(&[Hook::View, Hook::Restored, Hook::BehaviourRestored]);
                // A global scene that cannot be restored starts afresh, and the game then differs.
                let is_global = cx.stack.find(cx.stack.me()).is_some_and(|me| me.global);
                let must_load =
                    settings.reports_crashes || is_global && settings.timing == Timing::Steady;
                let fits = self.always_panics_in.is_none() && (hook == Hook::View || !must_load);
                self.always_panics_in = fits.then_some(hook);
                Critter::spawn(instance, self.rng.split(), may_fail, cx);
            }
            Action::Misuse if may_fail => cx.time.set_scale(f32::NAN),
            Action::Flood if may_fail && settings.has_low_limits => {
                let floods =
                    [Action::Send, Action::Broadcast, Action::Sound, Action::Timer, Action::Task];
                let flood =
                    self.rng.pick(&[floods.as_slice(), &[Action::Save, Action::Resume]].concat());
                (0..10).for_each(|_| self.perform(flood, hook, settings, cx));
            }
            Action::DeleteSave
            | Action::Checkpoint
            | Action::Weaken
            | Action::Misuse
            | Action::Flood => {
                return;
            }
        }
        checker().performed(instance, action);
    }

    /// Now and then does one of the things that only the games of `rewinds` do.
    pub(super) fn perform_rewinding(&mut self, weight: usize, cx: &mut Cx) {
        match self.rng.below(6_000 / weight.max(1)) {
            0..3 => cx.game.rewind(cx.time.fixed_step() * self.rng.pick(&[0.0, 1.0, 2.5, 20.0])),
            3 if self.rng.one_in(8) => cx.game.clear_history(),
            4..30 => drop(cx.timers.saved_script(Errand(self.rng.split()))),
            _ => {}
        }
    }

    /// Runs in the director. Now and then it unpauses the game or refills the stack, so that a run
    /// does not spend its frames doing nothing.
    pub(super) fn keep_game_moving(&mut self, cx: &mut Cx) {
        if self.rng.one_in(8) {
            if cx.game.is_paused() || cx.game.time_scale() == 0.0 {
                cx.game.set_paused(false);
                cx.game.set_time_scale(1.0);
            } else if cx.stack.scenes().len() < 4 {
                self.start(Action::Push, false, cx);
            }
        }
    }

    fn start(&mut self, verb: Action, may_fail: bool, cx: &mut Cx) {
        let adds = matches!(verb, Action::Push | Action::Launch | Action::AddGlobal);
        let globals = cx.stack.scenes().iter().filter(|scene| scene.global).count();
        if adds && cx.stack.scenes().len() >= MAX_SCENES || verb == Action::AddGlobal && globals > 2
        {
            return self.request(cx).pop();
        }
        let kind = if may_fail && self.rng.one_in(30) { BROKEN } else { self.rng.below(BROKEN) };
        let scene = scenes::new_scene(kind, self.rng.split());
        let mut request = self.request(cx);
        if self.rng.one_in(2) {
            let mut flag = || self.rng.one_in(3);
            let policy = Policy::OVERLAY.blocks_update(flag()).blocks_input(flag()).opaque(flag());
            request = request.with_policy(policy.receives_input(!flag()));
        }
        self.child = Some(match verb {
            Action::Push => request.push(scene),
            Action::Launch => request.launch(scene),
            Action::Replace => request.replace(scene),
            Action::Change => request.change(scene),
            Action::Go => request.go(scene),
            _ => request.add_global(scene),
        });
        let instance = self.instance();
        checker().performed(instance, verb);
    }

    /// Begins a stack request, often with a random transition.
    fn request<'a>(&mut self, cx: &'a mut Cx) -> greenroom::Request<'a> {
        let seconds = cx.time.fixed_step() * self.rng.pick(&[0.0, 1.0, 3.5, 8.0]);
        let transition = match self.rng.below(16) {
            0 => Transition::fade(seconds),
            1 => Transition::wipe(seconds).frozen(),
            2 => Transition::iris(seconds),
            3 => Transition::cross_fade(seconds),
            4 => Transition::slide(seconds),
            5..10 => Transition::CUT,
            // The scenes' own transitions apply.
            _ => return cx.stack.with_policy(Policy::ALONGSIDE),
        };
        cx.stack.with(transition)
    }

    fn send(&mut self, address: Address, target: impl Into<Target>, hook: Hook, cx: &mut Cx) {
        let letter = self.letter(address, hook, cx);
        cx.stack.send(target, letter);
    }

    fn letter(&mut self, address: Address, hook: Hook, cx: &Cx) -> Letter {
        let instance = self.instance();
        let letter_id = checker().sent(instance, address, hook, cx.stack.scenes());
        Letter { payload: self.rng.next_u64(), letter_id: Some(letter_id) }
    }

    fn spawn_task(&mut self, settings: &SceneSettings, fails: bool, cx: &mut Cx) {
        // A task sleeps only in real time, since otherwise a frame waits for its tasks.
        let millis =
            (settings.timing == Timing::RealTime).then(|| self.rng.pick(&[1, 20, 3_600_000]));
        let running = RunningTask::new(self.instance(), fails);
        let task = cx.tasks.spawn(async move {
            let _running = running;
            if let Some(millis) = millis {
                tokio::time::sleep(Duration::from_millis(millis)).await;
            }
            if fails {
                Hook::Task.panic(None);
            }
            TaskFinished
        });
        if self.rng.one_in(8) {
            cx.tasks.cancel(task);
        }
    }
}

/// A saved script that takes random steps, and decides by their results.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Errand(Rng);

impl SavedScript for Errand {
    async fn run(mut self, mut s: Steps) {
        for _ in 0..6 {
            match self.0.below(4) {
                0 => s.wait(self.0.pick(&[0.0, 0.03, 0.1])).await,
                1 => self.0.mix_in(s.with(|cx| cx.rng.range(0..1_000_u32)).await.into()),
                2 => {
                    let timer = s.with(|cx| cx.timers.after(0.05, TimerFired)).await;
                    s.finished(timer).await;
                }
                _ => s.until(|cx| cx.world.count::<Critter>() != 1).await,
            }
        }
    }
}
