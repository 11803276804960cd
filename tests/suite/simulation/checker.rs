//! Records what the scenes of one run do, outside the game, and checks it against the rules.
//!
//! The checker is a static, since loads and restarts make scenes from data alone. So a process
//! plays one run at a time.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Arguments,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use greenroom::{SceneInfo, prelude::*};

use super::{
    actions::Action,
    hook::{Hook, INJECTED},
    lifecycles::{InstanceId, Lifecycles, Stage},
    mail::{Address, LetterId, MailTracker, SentLetter},
    plan::{SceneSettings, Timing},
    rng::Rng,
    scenes::{DUNGEON, PLANNER, SCENE_KINDS},
};

/// How often each thing has happened, by its category and its name.
pub(super) type Counts = BTreeMap<(&'static str, &'static str), u64>;

#[derive(Default)]
pub(super) struct Checker {
    settings: Option<Arc<SceneSettings>>,
    pub(super) lifecycles: Lifecycles,
    pub(super) mail: MailTracker,
    /// The scene name and the hook of each injected panic that a fault must report.
    panics: BTreeSet<(&'static str, Hook)>,
    pub(super) running_tasks: usize,
    pub(super) store_requests: u64,
    /// The sum of a hash of each scene's state as it exited. A sum ignores the order of exits.
    pub(super) exit_hash: u64,
    /// The part of that sum from the scenes that were running when the game quit.
    pub(super) quit_hash: u64,
    pub(super) first_violation: Option<String>,
    pub(super) counts: Counts,
    /// Whether to print each event as it happens.
    pub(super) is_traced: bool,
}

pub(super) fn checker() -> MutexGuard<'static, Checker> {
    static CHECKER: LazyLock<Mutex<Checker>> = LazyLock::new(Mutex::default);
    CHECKER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The methods that scenes call.
impl Checker {
    pub(super) fn begin(&mut self, id: SceneId, kind: usize, by: Hook) -> InstanceId {
        if self.is_off() {
            return InstanceId::default();
        }
        let instance = self.lifecycles.begin(id, kind, by);
        self.trace_instance(instance, format_args!("begins by {by:?}"));
        instance
    }

    /// Records that a hook ran. Returns the settings that the hook should act by, or `None` if it
    /// must do nothing.
    pub(super) fn ran(&mut self, instance: InstanceId, hook: Hook) -> Option<Arc<SceneSettings>> {
        if self.is_off() {
            return self.settings.clone();
        }
        self.trace_instance(instance, format_args!("runs {hook:?}"));
        let verdict = self.lifecycles.ran(instance, hook);
        self.record_verdict(verdict);
        let it = self.lifecycles.get_mut(instance);
        if hook == Hook::Update {
            self.mail.mark_unread_as_lost(Some(it.id));
        }
        // A steady run with loads is compared with one that never loads, where no scene exits for a
        // load. So in a steady run, a scene that exits for a load must do nothing.
        let exited_for_load = it.stage == Stage::Exited(ExitReason::Load);
        self.settings
            .clone()
            .filter(|settings| !exited_for_load || settings.timing != Timing::Steady)
    }

    /// Records that `exit` ran, and returns what [`Self::ran`] does.
    pub(super) fn exit(
        &mut self,
        instance: InstanceId,
        reason: ExitReason,
        state: u64,
    ) -> Option<Arc<SceneSettings>> {
        if self.is_off() {
            return self.settings.clone();
        }
        self.trace_instance(instance, format_args!("exits: {reason:?}"));
        let verdict = self.lifecycles.exit(instance, reason);
        self.record_verdict(verdict);
        match reason {
            ExitReason::Load => {
                self.mail.rewind();
                return self.settings.clone().filter(|settings| settings.timing != Timing::Steady);
            }
            ExitReason::Quit => {
                self.quit_hash = self.quit_hash.wrapping_add(Rng(state).next_u64());
                self.mail.mark_unread_as_lost(Some(self.lifecycles.get_mut(instance).id))
            }
            _ => {}
        }
        self.exit_hash = self.exit_hash.wrapping_add(Rng(state).next_u64());
        self.settings.clone()
    }

    pub(super) fn panicked(&mut self, instance: Option<InstanceId>, hook: Hook) {
        if self.is_off() {
            return;
        }
        self.count("panic", hook.name());
        let Some(instance) = instance else { return };
        self.trace_instance(instance, format_args!("panics in {hook:?}"));
        self.lifecycles.panicked(instance, hook);
        // A load that fails is an error, and not a fault.
        if !matches!(hook, Hook::Restored | Hook::BehaviourRestored) {
            self.panics.insert((self.lifecycles.get_mut(instance).kind.name, hook));
        }
    }

    pub(super) fn performed(&mut self, instance: InstanceId, action: Action) {
        self.trace_instance(instance, format_args!("does {action:?}"));
        self.count("deed", action.name());
        let uses_store =
            matches!(action, Action::Save | Action::Load | Action::SetData | Action::DeleteSave);
        self.store_requests += u64::from(uses_store);
    }

    pub(super) fn sent(
        &mut self,
        from: InstanceId,
        to: Address,
        hook: Hook,
        listed: &[SceneInfo],
    ) -> LetterId {
        if self.is_off() {
            return LetterId::default();
        }
        let it = self.lifecycles.get_mut(from);
        let exited_for_load = it.stage == Stage::Exited(ExitReason::Load);
        // Going back to a checkpoint undoes what `exit` asks for, as a load does.
        let returns_to_checkpoint = it.stage == Stage::Exited(ExitReason::Panicked)
            && [DUNGEON, PLANNER].iter().any(|&kind| SCENE_KINDS[kind].name == it.kind.name);
        let letter = SentLetter { from, sender: it.id, to, is_from_exit: hook == Hook::Exit };
        let letter_id = self.mail.send(letter, listed, !returns_to_checkpoint);
        if exited_for_load {
            self.mail.rewind();
        }
        self.trace_instance(from, format_args!("sends {letter_id:?} to {to:?}"));
        letter_id
    }

    pub(super) fn received(&mut self, letter_id: Option<LetterId>, by: InstanceId) {
        if self.is_off() {
            return;
        }
        self.trace_instance(by, format_args!("reads {letter_id:?}"));
        self.count("letter", if letter_id.is_some() { "read" } else { "read from a save" });
        let it = self.lifecycles.get_mut(by);
        let verdict =
            letter_id.map(|letter_id| self.mail.receive(letter_id, Some(it.id), it.kind.name));
        self.record_verdict(verdict.unwrap_or(Ok(())));
    }

    pub(super) fn applied(&mut self, letter_id: Option<LetterId>) {
        if self.is_off() {
            return;
        }
        self.trace(format_args!("  the shared value takes {letter_id:?}"));
        let verdict =
            letter_id.map(|letter_id| self.mail.receive(letter_id, None, "the shared value"));
        self.record_verdict(verdict.unwrap_or(Ok(())));
    }

    /// A rewind runs hooks again and undoes others, so their order says nothing.
    pub(super) fn is_off(&self) -> bool {
        self.settings.as_ref().is_some_and(|settings| settings.rewinds || settings.is_online)
    }

    pub(super) fn is_online(&self) -> bool {
        self.settings.as_ref().is_some_and(|settings| settings.is_online)
    }

    pub(super) fn count(&mut self, category: &'static str, name: &'static str) {
        *self.counts.entry((category, name)).or_default() += 1;
    }
}

/// The methods that the test calls.
impl Checker {
    /// Begins a run. Only the counts and the choice to trace are kept from the last one.
    pub(super) fn start(&mut self, settings: &SceneSettings) {
        let (counts, is_traced) = (std::mem::take(&mut self.counts), self.is_traced);
        *self = Self {
            settings: Some(Arc::new(settings.clone())),
            counts,
            is_traced,
            ..Self::default()
        };
    }

    /// Call when the game is idle: no scene is late or held back by a transition, and no request is
    /// waiting.
    pub(super) fn on_idle(&mut self, listed: &[SceneInfo]) {
        let verdict = self.lifecycles.on_idle(listed);
        self.record_verdict(verdict);
        self.mail.on_idle(listed);
    }

    /// Call once the game has quit. Checks that a fault explains each missing `exit` and each lost
    /// letter, that each injected panic was reported, and that nothing else panicked.
    pub(super) fn check_faults(&mut self, faults: &[Fault]) -> Result<(), String> {
        let mut removals = BTreeMap::new();
        for fault in faults.iter().filter(|fault| is_removal(fault)) {
            *removals.entry(fault.scene.as_str()).or_default() += 1;
        }
        self.lifecycles.check_exits(removals.clone())?;

        for (letter_id, letter, recipient) in self.mail.lost() {
            let sender = self.lifecycles.get_mut(letter.from);
            let name = sender.kind.name;
            let report_is_lost = match sender.stage {
                Stage::Exited(_) => letter.is_from_exit && removals.contains_key(name),
                _ => true,
            };
            let quota = if recipient.is_some() { "`Limit::Mail`" } else { "`Limit::Requests`" };
            let drops_it = |fault: &Fault| {
                fault.message.contains("`Limit::StackChain`")
                    || fault.scene == name && fault.message.contains(quota)
            };
            if !report_is_lost && !faults.iter().any(drops_it) {
                return Err(format!("{letter_id:?} from {sender} never reached {recipient:?}"));
            }
        }

        for &(name, hook) in self.panics.iter().filter(|(name, _)| !removals.contains_key(name)) {
            let message = hook.message();
            if !faults.iter().any(|fault| fault.scene == name && fault.message.contains(&message)) {
                return Err(format!("a panic of \"{name}\" in {hook:?} was never reported"));
            }
        }
        let is_injected =
            |it: &&Fault| it.message.contains(INJECTED) || it.message.contains("as it entered");
        match faults.iter().filter(|it| it.kind == FaultKind::Panic).find(|it| !is_injected(it)) {
            Some(fault) => Err(format!("a panic was not injected: {fault}")),
            None => Ok(()),
        }
    }

    pub(super) fn record_verdict(&mut self, verdict: Result<(), String>) {
        if let Err(violation) = verdict {
            self.trace(format_args!("BREACH: {violation}"));
            self.first_violation.get_or_insert(violation);
        }
    }

    pub(super) fn trace(&self, line: Arguments<'_>) {
        if self.is_traced {
            println!("{line}");
        }
    }

    fn trace_instance(&mut self, instance: InstanceId, what: Arguments<'_>) {
        if self.is_traced && !self.is_off() {
            println!("  {} {what}", self.lifecycles.get_mut(instance));
        }
    }
}

pub(super) fn is_removal(fault: &Fault) -> bool {
    fault.kind == FaultKind::Stall && fault.message.contains("was removed")
}

/// A guard that a task's future holds, so that the checker knows when the future is dropped.
pub(super) struct RunningTask {
    is_counted: bool,
}

impl RunningTask {
    pub(super) fn new(instance: InstanceId, fails: bool) -> Self {
        let mut checker = checker();
        if checker.is_off() {
            return Self { is_counted: false };
        }
        checker.running_tasks += 1;
        checker.lifecycles.get_mut(instance).tasks += 1;
        checker.lifecycles.get_mut(instance).has_a_failing_task |= fails;
        Self { is_counted: true }
    }
}

impl Drop for RunningTask {
    fn drop(&mut self) {
        if self.is_counted {
            checker().running_tasks -= 1;
        }
    }
}
