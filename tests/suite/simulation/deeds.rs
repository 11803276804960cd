//! What a simulated scene can ask of the game.

use std::time::Duration;

use greenroom::{Target, prelude::*};

use super::{
    cast::{self, BROKEN, DIRECTOR, DUNGEON, PARTS, PLANNER},
    critter::Critter,
    hook::Hook,
    journal::{RunningTask, journal},
    mind::{Finished, Letter, Mind, Purse, Ring},
    plan::{Mix, Pace, SLOTS},
    post::Address,
};

/// With more scenes than this, a deed that would add one stops one.
const CROWD: usize = 6;
pub(super) const LOW_LIMITS: [(Limit, &str, usize); 8] = [
    (Limit::Mail, "Mail", 8),
    (Limit::Requests, "Requests", 8),
    (Limit::Sounds, "Sounds", 4),
    (Limit::Saves, "Saves", 2),
    (Limit::Tasks, "Tasks", 4),
    (Limit::Timers, "Timers", 8),
    (Limit::StackChain, "StackChain", 3),
    (Limit::Scenes, "Scenes", CROWD),
];

named! {
    Deed: SOMETIMES [
        Push Launch Replace Change Go AddGlobal Pop PopAll Close CloseWith Stop
        Pause Resume ScaleScene PauseGame ScaleGame PauseOnBlur Quit
        Send SendToChild SendByName Broadcast UpdateShared
        Effect Timer Tween Closure Script Spawn Task Asset Sound
        Save Load SetData DeleteSave Checkpoint Weaken Misuse Flood
    ]
}

impl Deed {
    pub(super) const ALWAYS: [Self; 5] =
        [Self::Push, Self::Send, Self::Send, Self::SendToChild, Self::Broadcast];
}

impl Mind {
    pub(super) fn perform(&mut self, deed: Deed, hook: Hook, mix: &Mix, cx: &mut Cx) {
        let (life, may_fail) = (self.life(), self.may_fail(mix, cx));
        let other = self.dice.below(cx.stack.scenes().len());
        let (other, other_name) = (cx.stack.scenes()[other].id, cx.stack.scenes()[other].name);
        let is_fair_game = other_name != PARTS[DIRECTOR].name;
        let (seconds, scale) =
            (self.dice.pick(&[0.0, 0.03, 0.1, 0.2]), self.dice.pick(&[0.0, 0.25, 1.0, 1.0, 2.0]));
        let fails = may_fail && self.dice.one_in(6);
        match deed {
            Deed::Change | Deed::Close | Deed::CloseWith if self.part == DIRECTOR => return,
            Deed::Stop | Deed::Pause if !is_fair_game => return,
            Deed::Go | Deed::PopAll | Deed::Load | Deed::PauseGame if !self.dice.one_in(4) => {
                return;
            }
            Deed::Quit if !self.dice.one_in(100) => return,
            Deed::Push
            | Deed::Launch
            | Deed::Replace
            | Deed::Change
            | Deed::Go
            | Deed::AddGlobal => {
                return self.start(deed, may_fail, cx);
            }
            Deed::Pop => self.request(cx).pop(),
            Deed::PopAll => self.request(cx).pop_all(),
            Deed::Close => self.request(cx).close(),
            Deed::CloseWith => {
                let answer = self.letter(Address::Opener, hook, cx);
                self.request(cx).close_with(answer);
            }
            Deed::Stop => self.request(cx).stop(other),
            Deed::Pause => cx.stack.pause(other),
            Deed::Resume => cx.stack.resume(other),
            Deed::ScaleScene => cx.stack.set_time_scale(other, scale),
            Deed::PauseGame => cx.game.set_paused(true),
            Deed::ScaleGame => cx.game.set_time_scale(scale),
            Deed::PauseOnBlur => cx.game.set_pause_on_blur(self.dice.one_in(2)),
            Deed::Quit => cx.game.quit(),
            Deed::Send => self.send(Address::Id(other), other, hook, cx),
            Deed::SendToChild => match self.child {
                Some(child) if may_fail => self.send(Address::Id(child), child, hook, cx),
                _ => return,
            },
            Deed::SendByName => {
                let name = if may_fail { PARTS[self.dice.below(BROKEN)].name } else { other_name };
                self.send(Address::Name(name), name, hook, cx);
            }
            Deed::Broadcast => {
                let letter = self.letter(Address::Everyone, hook, cx);
                cx.stack.broadcast(letter);
            }
            Deed::UpdateShared => {
                let Letter { words, stamp } = self.letter(Address::Shared, hook, cx);
                cx.shared.update(move |purse: &mut Purse| {
                    journal().applied(stamp);
                    purse.0.stir(words);
                    if fails {
                        Hook::SharedUpdate.panic(Some(life));
                    }
                });
            }
            Deed::Effect => drop(cx.time.effect().key("slow").lasting(seconds).scale_by(scale)),
            Deed::Timer => drop(cx.timers.timer().times(3).every(seconds + 0.01, Ring)),
            Deed::Tween => match cx.world.ids::<Critter>().first() {
                Some(&critter) => {
                    cx.timers.tween(seconds).then(Ring).rotation(critter, 0.0, 1.0);
                }
                None => return,
            },
            Deed::Closure => drop(cx.timers.call_after(seconds, move |_| {
                journal().ran(life, Hook::Closure);
                if fails {
                    Hook::Closure.panic(Some(life));
                }
            })),
            Deed::Script => drop(cx.timers.script(async move |script| {
                script.wait(seconds).await;
                journal().ran(life, Hook::Script);
                if fails {
                    Hook::Script.panic(Some(life));
                }
            })),
            Deed::Spawn => Critter::spawn(life, self.dice.split(), may_fail, cx),
            Deed::Task => self.spawn_task(mix, fails, cx),
            Deed::Asset => {
                let kind =
                    if fails { self.dice.pick(&["missing", "bad", "panics"]) } else { "good" };
                cx.assets.json(&format!("{kind}/{}", self.dice.below(4)));
            }
            Deed::Sound => drop(cx.audio.beep(440.0, 0.1)),
            Deed::Save => drop(cx.saves.save(self.dice.pick(&SLOTS))),
            Deed::Load => drop(cx.saves.load(self.dice.pick(&SLOTS))),
            Deed::SetData => drop(cx.saves.set_data("best", &self.dice.roll())),
            Deed::DeleteSave if self.dice.one_in(4) => {
                cx.saves.delete(self.dice.pick(&SLOTS));
            }
            Deed::Checkpoint if [DUNGEON, PLANNER].contains(&self.part) => cx.saves.checkpoint(),
            Deed::Weaken if may_fail => {
                let hook = self.dice.pick(&[Hook::View, Hook::Restored, Hook::BehaviourRestored]);
                // A global scene that cannot be restored starts afresh, and the game then differs.
                let is_global = cx.stack.find(cx.stack.me()).is_some_and(|me| me.global);
                let must_load = mix.reports_crashes || is_global && mix.pace == Pace::Steady;
                let fits = self.weakness.is_none() && (hook == Hook::View || !must_load);
                self.weakness = fits.then_some(hook);
                Critter::spawn(life, self.dice.split(), may_fail, cx);
            }
            Deed::Misuse if may_fail => cx.time.set_scale(f32::NAN),
            Deed::Flood if may_fail && mix.has_low_limits => {
                let floods = [Deed::Send, Deed::Broadcast, Deed::Sound, Deed::Timer, Deed::Task];
                let flood =
                    self.dice.pick(&[floods.as_slice(), &[Deed::Save, Deed::Resume]].concat());
                (0..10).for_each(|_| self.perform(flood, hook, mix, cx));
            }
            Deed::DeleteSave | Deed::Checkpoint | Deed::Weaken | Deed::Misuse | Deed::Flood => {
                return;
            }
        }
        journal().did(life, deed);
    }

    /// Undoes what would leave the game with nothing going on.
    pub(super) fn direct(&mut self, cx: &mut Cx) {
        if self.dice.one_in(8) {
            if cx.game.is_paused() || cx.game.time_scale() == 0.0 {
                cx.game.set_paused(false);
                cx.game.set_time_scale(1.0);
            } else if cx.stack.scenes().len() < 4 {
                self.start(Deed::Push, false, cx);
            }
        }
    }

    fn start(&mut self, verb: Deed, may_fail: bool, cx: &mut Cx) {
        let adds = matches!(verb, Deed::Push | Deed::Launch | Deed::AddGlobal);
        let globals = cx.stack.scenes().iter().filter(|scene| scene.global).count();
        if adds && cx.stack.scenes().len() >= CROWD || verb == Deed::AddGlobal && globals > 2 {
            return self.request(cx).pop();
        }
        let part = if may_fail && self.dice.one_in(30) { BROKEN } else { self.dice.below(BROKEN) };
        let scene = cast::scene(part, self.dice.split());
        let mut request = self.request(cx);
        if self.dice.one_in(2) {
            let mut flag = || self.dice.one_in(3);
            let policy = Policy::OVERLAY.blocks_update(flag()).blocks_input(flag()).opaque(flag());
            request = request.with_policy(policy.receives_input(!flag()));
        }
        self.child = Some(match verb {
            Deed::Push => request.push(scene),
            Deed::Launch => request.launch(scene),
            Deed::Replace => request.replace(scene),
            Deed::Change => request.change(scene),
            Deed::Go => request.go(scene),
            _ => request.add_global(scene),
        });
        journal().did(self.life(), verb);
    }

    fn request<'a>(&mut self, cx: &'a mut Cx) -> greenroom::Request<'a> {
        let seconds = cx.time.fixed_step() * self.dice.pick(&[0.0, 1.0, 3.5, 8.0]);
        let transition = match self.dice.below(16) {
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
        let stamp = journal().sent(self.life(), address, hook, cx.stack.scenes());
        Letter { words: self.dice.roll(), stamp: Some(stamp) }
    }

    fn spawn_task(&mut self, mix: &Mix, fails: bool, cx: &mut Cx) {
        // Only in real time, since any other frame waits for its tasks.
        let millis = (mix.pace == Pace::Live).then(|| self.dice.pick(&[1, 20, 3_600_000]));
        let running = RunningTask::of(self.life(), fails);
        let task = cx.tasks.spawn(async move {
            let _running = running;
            if let Some(millis) = millis {
                tokio::time::sleep(Duration::from_millis(millis)).await;
            }
            if fails {
                Hook::Task.panic(None);
            }
            Finished
        });
        if self.dice.one_in(8) {
            cx.tasks.cancel(task);
        }
    }
}
