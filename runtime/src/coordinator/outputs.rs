//! What the coordinator hands to its session and to the log: jobs, faults and warnings.

use std::collections::BTreeSet;

use greenroom_protocol::{
    Fault, JobId, Limit, SceneId,
    asset::AssetKey,
    fault,
    online::OnlineRequest,
    players::Rumble,
    sound::SoundRequest,
    store::{StoreOutcome, StoreResult},
    task::TaskFuture,
    value::without_modules,
};
use greenroom_scenes::SceneType;
use tracing::Level;

use super::match_painter::MatchPainter;
use crate::{
    executor::SceneRef, overlay::OverlayLog, platform, store::StoreJob, timeline::PendingRequest,
};

/// The most warnings that are kept. Only `Headless` takes them, so in a window the list would grow
/// for ever.
const MOST_WARNINGS: usize = 256;
/// The most characters that one warning names.
const MOST_CHARACTERS_NAMED: usize = 24;

/// Work for the session, since the coordinator does no I/O itself.
pub(crate) enum Job {
    Store(StoreJob),
    LoadAsset(AssetKey),
    /// A request to the mixer.
    Sound(SoundRequest),
    Rumble(Rumble),
    Copy(String),
    /// Types the clipboard's text in the next frame.
    Paste,
    SpawnTask(SceneId, JobId, TaskFuture),
    /// Aborts one task of this scene or, with None, all of them.
    AbortTasks(SceneId, Option<JobId>),
    /// A save has been loaded, so no scene is to be told the outcome of any earlier store job.
    AbandonStoreJobs,
    /// What a scene outside any match asks about one.
    Online(SceneRef, Box<OnlineRequest>),
    /// What a scene inside a match asks of the game outside, once its frame is confirmed.
    Outside(PendingRequest),
}

struct QueuedJob {
    job: Job,
    /// Whether it must not be done if a held rewind undoes its frame.
    is_undoable: bool,
}

#[derive(Default)]
pub(crate) struct Outputs {
    /// The jobs, faults and warnings that have not been taken yet.
    jobs: Vec<QueuedJob>,
    faults: Vec<Fault>,
    warnings: Vec<String>,
    /// How many faults the whole run has had, including those that have been taken.
    fault_count: u64,
    overlay_log: OverlayLog,
    /// Whether faults and warnings that no tracing subscriber takes go to standard error.
    prints: bool,
    holds_back_printing: bool,
    /// Whether the game is only repeating what it has said before: to verify saves, or to rewind.
    is_silent: bool,
    /// Whether faults and warnings are only kept, since a rollback may yet undo their frame.
    is_provisional: bool,
    /// The limits that each scene has exceeded in this step.
    exceeded_limits: BTreeSet<(SceneId, Limit)>,
    /// The pairs of scene name and unwired component that have been warned of.
    unwired: BTreeSet<(&'static str, &'static str)>,
    /// The characters in no font that have been warned of.
    missing_characters: BTreeSet<char>,
    /// The scenes whose skipped fields have been warned of.
    unfilled: BTreeSet<&'static str>,
    was_stack_empty: bool,
    /// None until the inspector is first opened.
    pub(crate) mail_log: Option<super::mail_log::MailLog>,
    /// None outside an online match.
    pub(crate) painter: Option<Box<MatchPainter>>,
}

/// How many jobs and faults there were at some moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    jobs: usize,
    faults: usize,
}

/// For the session.
impl Outputs {
    pub(crate) fn take_jobs(&mut self) -> Vec<Job> {
        self.jobs.drain(..).map(|it| it.job).collect()
    }

    pub(crate) fn drop_store_jobs(&mut self) {
        self.jobs.retain(|it| !matches!(it.job, Job::Store(_)));
    }

    pub(crate) fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Takes the faults from index `start` on, and leaves the earlier ones.
    pub(crate) fn take_faults_from(&mut self, start: usize) -> Vec<Fault> {
        self.faults.split_off(start.min(self.faults.len()))
    }

    /// At most this many of the newest faults that have not been taken.
    pub(crate) fn last_faults(&self, count: u64) -> &[Fault] {
        &self.faults[self.faults.len().saturating_sub(count.try_into().unwrap_or(usize::MAX))..]
    }

    pub(crate) fn fault_count(&self) -> u64 {
        self.fault_count
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Reports something that is allowed, but seldom intended.
    pub(crate) fn warn(&mut self, message: &str) {
        if self.is_silent {
            return;
        }
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(message.into());
        }
        if self.is_provisional {
            return;
        }
        tracing::warn!("{message}");
        if self.prints && !tracing::enabled!(Level::WARN) {
            platform::print_error(format_args!("warning: {message}"));
        }
        self.overlay_log.add_line(format!("warning: {message}"));
    }

    /// Warns of anything that went wrong in a store job, so that the game's author sees it even if
    /// no scene listens.
    pub(crate) fn warn_of_store_outcome(
        &mut self,
        StoreOutcome { name, result, warnings, .. }: &StoreOutcome,
    ) {
        warnings.iter().for_each(|warning| self.warn(warning));
        match result {
            Err(message) => self.warn(message),
            Ok(StoreResult::Saved { left_out }) if !left_out.is_empty() => self.warn(&format!(
                "the save \"{name}\" leaves out {}. Use events, or make them again in `restored`.",
                left_out.join(", and ")
            )),
            Ok(
                StoreResult::Read { fallback: Some(why), .. }
                | StoreResult::Exported { fallback: Some(why), .. },
            ) => self.warn(&format!("the save \"{name}\" is read from its backup: {why}.")),
            Ok(_) => {}
        }
    }
}

/// For the coordinator.
impl Outputs {
    pub(super) fn new(prints: bool, is_provisional: bool) -> Self {
        Self { prints, is_provisional, ..Self::default() }
    }

    pub(super) fn silent() -> Self {
        Self { is_silent: true, ..Self::default() }
    }

    /// Whether a job that has not been taken yet will send a result back to the game, or will stop
    /// one from coming.
    pub(super) fn has_jobs_with_results(&self) -> bool {
        let has_result =
            |job: &Job| matches!(job, Job::Store(_) | Job::SpawnTask(..) | Job::AbortTasks(..));
        self.jobs().any(has_result)
    }

    pub(super) fn add_job(&mut self, job: Job) {
        self.jobs.push(QueuedJob { job, is_undoable: false });
    }

    /// Adds a job that playing backwards must not repeat, unless its sender is not rewound.
    pub(super) fn add_job_for(&mut self, sender: SceneRef, job: Job) {
        self.jobs.push(QueuedJob { job, is_undoable: sender.is_rewound });
    }

    pub(super) fn take_undoable_jobs(&mut self) -> Vec<Job> {
        self.jobs.extract_if(.., |it| it.is_undoable).map(|it| it.job).collect()
    }

    pub(super) fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().map(|it| &it.job)
    }

    /// Warns that a rewind could not keep what this scene's `restored` had filled in.
    pub(super) fn warn_of_unfilled_fields(&mut self, scene: &'static str) {
        if self.unfilled.insert(scene) {
            self.warn(&format!(
                "after a rewind, any `#[serde(skip)]` field in scene \"{scene}\" or its components \
                 has its default, since `restored` panicked or also changed what is saved. Have it \
                 change only skipped fields, or keep a component's with `wire.clones`."
            ));
        }
    }

    /// Gives the warnings of a silent copy that its frames did not have the first time.
    pub(super) fn take_over_warnings(&mut self, silent: &Self) {
        silent.unfilled.iter().for_each(|scene| self.warn_of_unfilled_fields(scene));
    }

    /// Records and logs a fault. Returns it without its backtrace, which only the log shows.
    pub(super) fn add_fault(&mut self, mut fault: Fault) -> Fault {
        let backtrace = fault::details_mut(&mut fault).backtrace.take();
        let backtrace = backtrace.map(|it| format!("\n{it}")).unwrap_or_default();
        if !(self.is_silent || self.is_provisional) {
            tracing::error!(scene = fault.scene, "{fault}{backtrace}");
            self.print_fault(&fault, &backtrace);
        }
        self.overlay_log.add_fault(fault.to_string());
        self.faults.push(fault.clone());
        self.fault_count += 1;
        fault
    }

    pub(super) fn log(&mut self, scene: &str, line: &str) {
        if !self.is_silent {
            tracing::info!(scene, "{line}");
            self.overlay_log.add_line(format!("{scene}: {line}"));
        }
    }

    pub(crate) fn show_connection(&mut self, line: Option<String>) {
        self.overlay_log.connection = line;
    }

    pub(super) fn overlay_log(&self) -> &OverlayLog {
        &self.overlay_log
    }

    /// Whether this is the first time in this step that the scene has exceeded this limit. A flood
    /// exceeds it thousands of times, and only the first is a fault.
    pub(super) fn is_first_over_limit(&mut self, scene: SceneId, limit: Limit) -> bool {
        self.exceeded_limits.insert((scene, limit))
    }

    pub(super) fn end_step(&mut self) {
        self.exceeded_limits.clear();
    }

    /// Warns when the stack becomes empty, unless the game is about to quit.
    pub(super) fn note_stack_size(&mut self, size: usize, is_quitting: bool) {
        let was_empty = std::mem::replace(&mut self.was_stack_empty, size == 0);
        if size == 0 && !was_empty && !is_quitting {
            self.warn("the stack is empty, and the game goes on. Start a scene, or call `cx.game.quit()`.");
        }
    }

    /// Warns when an unwired component is first spawned, which is long before a player would find
    /// the problem by saving.
    pub(super) fn warn_of_unwired(&mut self, scene: &SceneType, component: &'static str) {
        if scene.saved && self.unwired.insert((scene.name, component)) {
            let [component, owner] = [component, scene.rust_name].map(without_modules);
            self.warn(&format!(
                "scene \"{}\" has spawned a `{component}`, which its `wire` does not mention, so a \
                 save would be refused. Add `wire.saves::<({component},)>()` to `{owner}::wire`. If \
                 it is a behaviour, add `wire.behaviour::<{component}>()`, or its hooks never run.",
                scene.name
            ));
        }
    }

    pub(super) fn warn_of_missing_characters(&mut self, scene: &str, mut characters: Vec<char>) {
        characters.retain(|&it| self.missing_characters.insert(it));
        if characters.is_empty() {
            return;
        }
        let named = characters.iter().take(MOST_CHARACTERS_NAMED);
        let mut names =
            Vec::from_iter(named.map(|&it| format!("{it:?} (U+{:04X})", u32::from(it))));
        let rest = characters.len() - names.len();
        names.extend((rest > 0).then(|| format!("and {rest} more")));
        self.warn(&format!(
            "scene \"{scene}\" shows a box for what no font has: {}. Ship a font that has it, and give that \
             to `Game::fallback_font`.",
            names.join(", ")
        ));
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { jobs: self.jobs.len(), faults: self.faults.len() }
    }

    /// Drops the jobs and faults that were added after the mark, as when a load has failed.
    pub(super) fn truncate_to(&mut self, mark: Mark) {
        self.jobs.truncate(mark.jobs);
        self.faults.truncate(mark.faults);
    }

    /// Stops printing faults, and returns how many there have been so far.
    pub(super) fn hold_back_printing(&mut self) -> usize {
        self.holds_back_printing = true;
        self.faults.len()
    }

    /// Prints faults again, beginning with those that were held back from index `from` on, if it is
    /// given.
    pub(super) fn resume_printing(&mut self, from: Option<usize>) {
        self.holds_back_printing = false;
        let held_back = &self.faults[from.unwrap_or(self.faults.len())..];
        held_back.iter().for_each(|fault| self.print_fault(fault, ""));
    }

    fn print_fault(&self, fault: &Fault, backtrace: &str) {
        if self.prints && !self.holds_back_printing && !tracing::enabled!(Level::ERROR) {
            platform::print_error(format_args!("fault: {fault}{backtrace}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use greenroom_protocol::{FaultKind, ids};

    use super::*;

    fn misuse(message: &str) -> Fault {
        fault::new(FaultKind::Misuse, message, None)
    }

    #[test]
    fn going_back_to_a_mark_drops_later_jobs_and_faults_and_the_count_stays() {
        let mut outputs = Outputs::new(false, false);
        let add = |outputs: &mut Outputs, message| {
            outputs.add_job(Job::AbandonStoreJobs);
            outputs.add_fault(misuse(message));
        };
        add(&mut outputs, "before");
        let mark = outputs.mark();
        add(&mut outputs, "after");
        outputs.truncate_to(mark);
        assert_eq!((outputs.take_jobs().len(), outputs.fault_count()), (1, 2));
        assert!(outputs.take_faults_from(0).iter().map(|it| &it.message).eq(["before"]));
        assert!(outputs.faults().is_empty() && outputs.take_jobs().is_empty());
    }

    #[test]
    fn warnings_are_bounded_and_a_silent_copy_has_none() {
        for (mut outputs, expected) in
            [(Outputs::new(false, false), MOST_WARNINGS), (Outputs::silent(), 0)]
        {
            (0..1_000).for_each(|_| outputs.warn("again"));
            assert_eq!(outputs.take_warnings().len(), expected);
        }
    }

    #[test]
    fn a_limit_is_one_fault_in_each_step() {
        let mut outputs = Outputs::new(false, false);
        let mut exceed = |limit| outputs.is_first_over_limit(ids::ROOT, limit);
        assert_eq!([Limit::Mail, Limit::Mail, Limit::Saves].map(&mut exceed), [true, false, true]);
        outputs.end_step();
        assert!(outputs.is_first_over_limit(ids::ROOT, Limit::Mail));
    }

    #[test]
    fn an_empty_stack_is_a_warning_each_time_that_it_becomes_so_unless_the_game_quits() {
        let mut outputs = Outputs::new(false, false);
        for (size, is_quitting, warnings) in [
            (0, false, 1),
            (0, false, 0),
            (1, false, 0),
            (0, false, 1),
            (2, false, 0),
            (0, true, 0),
        ] {
            outputs.note_stack_size(size, is_quitting);
            assert_eq!(outputs.take_warnings().len(), warnings);
        }
    }
}
