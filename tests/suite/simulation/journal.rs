//! What the scenes of one run have done, kept outside the game. It is the simulation's judge.
//!
//! It is a static, since loads and restarts make scenes from data alone. So a process plays one run
//! at a time.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Arguments,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use greenroom::{SceneInfo, prelude::*};

use super::{
    cast::{DUNGEON, PARTS, PLANNER},
    deeds::Deed,
    dice::Dice,
    hook::{Hook, INJECTED},
    lives::{Life, Lives, Stage},
    plan::{Mix, Pace},
    post::{Address, Post, Sent, Stamp},
};

/// How often each thing has really happened, by its sort and its name.
pub(super) type Counts = BTreeMap<(&'static str, &'static str), u64>;

#[derive(Default)]
pub(super) struct Journal {
    mix: Option<Arc<Mix>>,
    pub(super) lives: Lives,
    pub(super) post: Post,
    panics: BTreeSet<(&'static str, Hook)>,
    pub(super) running_tasks: usize,
    pub(super) store_requests: u64,
    /// Of each scene's state as it exited, in no order.
    pub(super) fingerprint: u64,
    pub(super) first_breach: Option<String>,
    pub(super) counts: Counts,
    pub(super) is_traced: bool,
}

pub(super) fn journal() -> MutexGuard<'static, Journal> {
    static JOURNAL: LazyLock<Mutex<Journal>> = LazyLock::new(Mutex::default);
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What scenes tell it.
impl Journal {
    pub(super) fn begin(&mut self, id: SceneId, part: usize, by: Hook) -> Life {
        let life = self.lives.begin(id, part, by);
        self.trace_of(life, format_args!("begins by {by:?}"));
        life
    }

    /// Returns what the hook may go on to do, or None if it must do nothing.
    pub(super) fn ran(&mut self, life: Life, hook: Hook) -> Option<Arc<Mix>> {
        self.trace_of(life, format_args!("runs {hook:?}"));
        let verdict = self.lives.ran(life, hook);
        self.judge(verdict);
        let it = self.lives.of(life);
        if hook == Hook::Update {
            self.post.has_read_all(Some(it.id));
        }
        // The run that never loads has no such exits.
        let is_left = it.stage == Stage::Exited(ExitReason::Load);
        self.mix.clone().filter(|mix| !is_left || mix.pace != Pace::Steady)
    }

    pub(super) fn exit(&mut self, life: Life, reason: ExitReason, state: u64) -> Option<Arc<Mix>> {
        self.trace_of(life, format_args!("exits: {reason:?}"));
        let verdict = self.lives.exit(life, reason);
        self.judge(verdict);
        match reason {
            ExitReason::Load => {
                self.post.rewind();
                return self.mix.clone().filter(|mix| mix.pace != Pace::Steady);
            }
            ExitReason::Quit => self.post.has_read_all(Some(self.lives.of(life).id)),
            _ => {}
        }
        self.fingerprint = self.fingerprint.wrapping_add(Dice(state).roll());
        self.mix.clone()
    }

    pub(super) fn panicked(&mut self, life: Option<Life>, hook: Hook) {
        self.count("panic", hook.name());
        let Some(life) = life else { return };
        self.trace_of(life, format_args!("panics in {hook:?}"));
        self.lives.panicked(life, hook);
        // A load that fails is an error, and not a fault.
        if !matches!(hook, Hook::Restored | Hook::BehaviourRestored) {
            self.panics.insert((self.lives.of(life).part.name, hook));
        }
    }

    pub(super) fn did(&mut self, life: Life, deed: Deed) {
        self.trace_of(life, format_args!("does {deed:?}"));
        self.count("deed", deed.name());
        let uses_store = matches!(deed, Deed::Save | Deed::Load | Deed::SetData | Deed::DeleteSave);
        self.store_requests += u64::from(uses_store);
    }

    pub(super) fn sent(
        &mut self,
        from: Life,
        to: Address,
        hook: Hook,
        listed: &[SceneInfo],
    ) -> Stamp {
        let it = self.lives.of(from);
        // Going back to a checkpoint undoes what `exit` asks for, as a load does.
        let is_left = it.stage == Stage::Exited(ExitReason::Load);
        let goes_back = it.stage == Stage::Exited(ExitReason::Panicked)
            && [DUNGEON, PLANNER].iter().any(|&part| PARTS[part].name == it.part.name);
        let letter = Sent { from, sender: it.id, to, is_from_exit: hook == Hook::Exit };
        let stamp = self.post.send(letter, listed, !goes_back);
        if is_left {
            self.post.rewind();
        }
        self.trace_of(from, format_args!("sends {stamp:?} to {to:?}"));
        stamp
    }

    pub(super) fn received(&mut self, stamp: Option<Stamp>, by: Life) {
        self.trace_of(by, format_args!("reads {stamp:?}"));
        self.count("letter", if stamp.is_some() { "read" } else { "read from a save" });
        let it = self.lives.of(by);
        let verdict = stamp.map(|stamp| self.post.receive(stamp, Some(it.id), it.part.name));
        self.judge(verdict.unwrap_or(Ok(())));
    }

    pub(super) fn applied(&mut self, stamp: Option<Stamp>) {
        self.trace(format_args!("  the shared value takes {stamp:?}"));
        let verdict = stamp.map(|stamp| self.post.receive(stamp, None, "the shared value"));
        self.judge(verdict.unwrap_or(Ok(())));
    }

    pub(super) fn count(&mut self, sort: &'static str, name: &'static str) {
        *self.counts.entry((sort, name)).or_default() += 1;
    }
}

/// What the test tells it.
impl Journal {
    /// Forgets the last run, but for its counts.
    pub(super) fn start(&mut self, mix: &Mix) {
        let (counts, is_traced) = (std::mem::take(&mut self.counts), self.is_traced);
        *self = Self { mix: Some(Arc::new(mix.clone())), counts, is_traced, ..Self::default() };
    }

    /// No scene is away or held, and no request is waiting.
    pub(super) fn rest(&mut self, listed: &[SceneInfo]) {
        let verdict = self.lives.rest(listed);
        self.judge(verdict);
        self.post.rest(listed);
    }

    /// Once the game has quit, with all of its faults.
    pub(super) fn check_against(&mut self, faults: &[Fault]) -> Result<(), String> {
        let mut removals = BTreeMap::new();
        for fault in faults.iter().filter(|fault| is_removal(fault)) {
            *removals.entry(fault.scene.as_str()).or_default() += 1;
        }
        self.lives.check_exits(removals.clone())?;

        for (stamp, letter, reader) in self.post.lost() {
            let sender = self.lives.of(letter.from);
            let name = sender.part.name;
            let report_is_lost = match sender.stage {
                Stage::Exited(_) => letter.is_from_exit && removals.contains_key(name),
                _ => true,
            };
            let quota = if reader.is_some() { "`Limit::Mail`" } else { "`Limit::Requests`" };
            let drops_it = |fault: &Fault| {
                fault.message.contains("`Limit::StackChain`")
                    || fault.scene == name && fault.message.contains(quota)
            };
            if !report_is_lost && !faults.iter().any(drops_it) {
                return Err(format!("{stamp:?} from {sender} never reached {reader:?}"));
            }
        }

        for &(name, hook) in self.panics.iter().filter(|(name, _)| !removals.contains_key(name)) {
            let message = hook.message();
            if !faults.iter().any(|fault| fault.scene == name && fault.message.contains(&message)) {
                return Err(format!("a panic of \"{name}\" in {hook:?} was never reported"));
            }
        }
        let is_own =
            |it: &&Fault| it.message.contains(INJECTED) || it.message.contains("as it entered");
        match faults.iter().filter(|it| it.kind == FaultKind::Panic).find(|it| !is_own(it)) {
            Some(fault) => Err(format!("a panic was not injected: {fault}")),
            None => Ok(()),
        }
    }

    pub(super) fn judge(&mut self, verdict: Result<(), String>) {
        if let Err(breach) = verdict {
            self.trace(format_args!("BREACH: {breach}"));
            self.first_breach.get_or_insert(breach);
        }
    }

    pub(super) fn trace(&self, line: Arguments<'_>) {
        if self.is_traced {
            println!("{line}");
        }
    }

    fn trace_of(&mut self, life: Life, what: Arguments<'_>) {
        if self.is_traced {
            println!("  {} {what}", self.lives.of(life));
        }
    }
}

pub(super) fn is_removal(fault: &Fault) -> bool {
    fault.kind == FaultKind::Stall && fault.message.contains("was removed")
}

/// A task's future holds one, so that the journal knows when that has been dropped.
pub(super) struct RunningTask;

impl RunningTask {
    pub(super) fn of(life: Life, fails: bool) -> Self {
        let mut journal = journal();
        journal.running_tasks += 1;
        journal.lives.of(life).tasks += 1;
        journal.lives.of(life).has_a_failing_task |= fails;
        Self
    }
}

impl Drop for RunningTask {
    fn drop(&mut self) {
        journal().running_tasks -= 1;
    }
}
