//! The standard flags, and a run of the game as they ask for it, with a window or without.

mod flags;
mod query;
mod report;
mod script;

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use greenroom_protocol::draw::Frame;
use greenroom_protocol::{Ticks, online::MatchEnd};

pub(crate) use self::flags::Flags;
use self::{report::RunReport, script::InputScript};
use crate::{
    config::Config,
    error::{Error, ErrorKind},
    headless::Screenshots,
    platform,
    session::{Host, Session, Setup},
    watch::Watch,
};

/// How long a game that has been rebuilt waits for a transition to end, so that it can be saved.
const LONGEST_WAIT_TO_HAND_OVER: Duration = Duration::from_secs(3);

/// How long a lobby has to answer `--host` or `--join`.
const FRAMES_TO_CONNECT: u64 = 600;
const WAIT_FOR_PEERS: Duration = Duration::from_millis(1);

/// A run of the game that is ready to start: its script has been read, and its output paths
/// checked.
pub(crate) struct Run {
    setup: Setup,
    plan: RunPlan,
}

/// What the flags ask of a run.
pub(crate) struct RunPlan {
    script: InputScript,
    last_frame: Option<u64>,
    ends_with_replay: bool,
    /// With `--host` or `--join`, the last frame of the script that has been fed. The script and
    /// `last_frame` then count the match's frames.
    match_script_frame: Option<AtomicU32>,
    load: Option<String>,
    save: Option<String>,
    screenshot: Option<PathBuf>,
    report: Option<PathBuf>,
    prints_report: bool,
    starts_in_inspector: bool,
    watch: Option<Watch>,
}

impl Run {
    pub(crate) async fn prepare(
        flags: &Flags,
        mut setup: Setup,
        watch: Option<Watch>,
    ) -> Result<Self, Error> {
        let script = match &flags.script {
            Some(path) => Some(InputScript::read(path, &setup.start.config.settings).await?),
            None => None,
        };
        let scripts_end = script.as_ref().map(|script| script.last_frame().unwrap_or(0));
        // A bad path is reported now, and not after an hour of play.
        check_writable("write the screenshot", flags.screenshot.as_deref())?;
        check_writable("write the report", flags.report.as_deref())?;
        let last_frame = flags.frames.or(scripts_end.filter(|_| flags.headless));
        let is_match = flags.host.is_some() || flags.join.is_some();
        setup.options.online.last_frame =
            last_frame.filter(|_| is_match).map(|it| it.try_into().unwrap_or(u32::MAX));
        let plan = RunPlan {
            script: script.unwrap_or_default(),
            last_frame,
            match_script_frame: is_match.then(AtomicU32::default),
            ends_with_replay: setup.options.replay.is_some() && watch.is_none(),
            load: flags.load.clone(),
            save: flags.save.clone(),
            screenshot: flags.screenshot.clone(),
            report: flags.report.clone(),
            prints_report: flags.is_from_query,
            starts_in_inspector: flags.inspect,
            watch,
        };
        Ok(Self { setup, plan })
    }

    pub(crate) fn config(&self) -> &Config {
        &self.setup.start.config
    }

    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    pub(crate) fn shutdown(&self) -> crate::shutdown::Shutdown {
        self.setup.options.shutdown.clone()
    }

    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    pub(crate) fn watch(&self) -> Option<Watch> {
        self.plan.watch.clone()
    }

    pub(crate) async fn without_window(self) -> Result<(), Error> {
        let step = self.config().settings.step;
        let frames = async |host: &Host, plan: &Arc<RunPlan>| {
            let plan = plan.clone();
            host.run(|mut session| async move {
                while plan.should_continue(&session) {
                    let before = session.online.progress.as_ref().map(|it| it.0.frame);
                    plan.frame(&mut session, step).await?;
                    // It waits for other machines, and a browser must get its turn to deliver packets.
                    if session.online.has_real_socket()
                        && session.online.progress.as_ref().map(|it| it.0.frame) == before
                    {
                        session.sleep_until(platform::now() + WAIT_FOR_PEERS).await;
                    }
                }
                plan.match_failure(&session).map_or(Ok(()), Err)
            })
            .await
        };
        self.drive(async |setup| Host::open(setup).await.map(Some), frames).await
    }

    /// Starts the game with `open`, plays it with `frames`, and shuts it down properly even if
    /// playing failed. `open` returns None if the player quit while the game was loading.
    pub(crate) async fn drive(
        self,
        open: impl AsyncFnOnce(Setup) -> Result<Option<Host>, Error>,
        frames: impl AsyncFnOnce(&Host, &Arc<RunPlan>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let is_rebuilt = self.setup.options.is_rebuilt;
        let Some(host) = open(self.setup).await? else { return Ok(()) };
        let plan = Arc::new(self.plan);
        let first = plan.clone();
        let begun = host.run(|mut session| async move {
            let begun = first.begin(&mut session, is_rebuilt).await;
            if begun.is_err() {
                session.writes_exit_saves = false;
                session.close().await?;
            }
            begun
        });
        begun.await?;
        let result = frames(&host, &plan).await;
        let (has_succeeded, last) = (result.is_ok(), plan.clone());
        let ending =
            host.run(|mut session| async move { last.end(&mut session, has_succeeded).await });
        let ended = ending.await.and_then(|(frame, checks)| {
            // This is not done on a worker, since those are not joined. A thread that has used the
            // graphics driver must not end while the process does: both free the driver's state.
            debug_assert!(!crate::executor::is_worker_thread());
            let shoot = |path| Screenshots::default().write(&frame, frame.size, path);
            plan.screenshot.as_deref().map_or(Ok(()), shoot)?;
            checks.iter().for_each(|line| platform::print(format_args!("{line}")));
            Ok(())
        });
        result.and(ended)
    }
}

impl RunPlan {
    async fn begin(&self, session: &mut Session, is_rebuilt: bool) -> Result<(), Error> {
        if let Some(watch) = self.watch.as_ref().filter(|_| is_rebuilt) {
            return Box::pin(session.take_over(watch)).await;
        }
        if let Some(slot) = &self.load {
            session.load(slot).await?;
        }
        if self.starts_in_inspector {
            Box::pin(session.start_in_inspector()).await?;
        }
        Ok(())
    }

    pub(crate) fn should_continue(&self, session: &Session) -> bool {
        let is_inspected = session.real_time && session.inspector.has_outlasted_replay;
        let has_input = !self.ends_with_replay || session.replayed_dt().is_some() || is_inspected;
        !session.game.wants_to_quit()
            && has_input
            && !self.has_played_all(session)
            && !self.should_hand_over(session)
    }

    fn has_played_all(&self, session: &Session) -> bool {
        match self.match_script_frame {
            // In a window with no `--frames`, the lobby shows why its match has ended.
            Some(_) if self.last_frame.is_none() && session.real_time => false,
            Some(_) if session.online.is_in_use() => false,
            Some(_) => {
                session.online.ending.is_some() || frames_passed(session) >= FRAMES_TO_CONNECT
            }
            None => self.last_frame.is_some_and(|last| frames_passed(session) >= last),
        }
    }

    fn match_failure(&self, session: &Session) -> Option<Error> {
        (self.match_script_frame.is_some() && self.has_played_all(session)).then_some(())?;
        let Some((reason, message)) = &session.online.ending else {
            return Some(Error::invalid(
                "the lobby has neither hosted nor joined. Have it call `cx.online`.",
            ));
        };
        let kind = match reason {
            MatchEnd::Left | MatchEnd::Finished => return None,
            MatchEnd::Desync => ErrorKind::Diverged,
            _ => ErrorKind::Ended,
        };
        Some(Error::new(kind, message))
    }

    fn should_hand_over(&self, session: &Session) -> bool {
        self.watch.as_ref().and_then(Watch::replaced_at).is_some_and(|time| {
            session.game.timeline().transition().is_none()
                || session.inspector.is_paused
                || platform::now() >= time + LONGEST_WAIT_TO_HAND_OVER
        })
    }

    pub(crate) async fn frame(&self, session: &mut Session, dt: Ticks) -> Result<(), Error> {
        match &self.match_script_frame {
            Some(fed) => {
                let next = session
                    .online
                    .running
                    .as_ref()
                    .map_or(0, |it| it.local_players.packed_frames + 1);
                (fed.fetch_max(next, Relaxed)..next)
                    .try_for_each(|it| self.script.feed(u64::from(it) + 1, session))?;
            }
            None => self.script.feed(frames_passed(session) + 1, session)?,
        }
        session.frame(dt).await?;
        session.game.outputs_mut().take_faults_from(RunReport::MOST_FAULTS);
        Ok(())
    }

    /// Ends the game, and writes the save and the report. They show the last frame, before the
    /// scenes exit. A run that failed does not write its save. Returns that frame, and the lines to
    /// print.
    async fn end(
        &self,
        session: &mut Session,
        has_succeeded: bool,
    ) -> Result<(Frame, Vec<String>), Error> {
        if let Some(watch) = self.watch.as_ref().filter(|it| it.replaced_at().is_some()) {
            Box::pin(session.hand_over(watch)).await;
        }
        let past_frame = session.inspector.view.is_some().then(|| session.compose());
        session.begin_closing().await;
        let saved = match self.save.as_ref().filter(|_| has_succeeded) {
            Some(slot) => session.save(slot, String::new()).await,
            None => Ok(()),
        };
        let frame = past_frame.unwrap_or_else(|| session.compose());
        let report = match self.report.is_some() || self.prints_report {
            true => Some(RunReport::of(session).await),
            false => None,
        };
        let closed = session.close().await;
        let reported = report.map_or(Ok(()), |report| {
            let report = report?.with_faults(session.game.outputs().faults());
            if self.prints_report {
                report.print();
            }
            self.report.as_deref().map_or(Ok(()), |path| report.write(path))
        });
        saved.and(closed).and(reported)?;
        Ok((frame, if has_succeeded { describe_checks(session) } else { Vec::new() }))
    }
}

/// A script and `--frames` also count the frames in which the inspector held the game still.
fn frames_passed(session: &Session) -> u64 {
    session.game.frames() + session.inspector.held_frames
}

/// A summary of the checks of a replay, of saves and of rewinds, after a run in which they passed.
fn describe_checks(session: &Session) -> Vec<String> {
    let (frames, mut lines) = (session.game.frames(), Vec::new());
    if let Some(progress) = session.replay_progress {
        let end = if progress.has_ended { "its end" } else { "before its end" };
        let checks = match progress.last_match {
            Some(frame) => format!("Every check matched, the last at frame {frame}"),
            None => "No frame was checked".into(),
        };
        lines.push(format!("The replay played to frame {frames}, {end}. {checks}."));
    }
    if let Some(verified) = session.verified_saves {
        let verdict = match verified {
            0 => "Each had a transition, a late scene or an unsaved scene",
            _ => "None lost anything",
        };
        lines.push(format!("Saves were verified on {verified} of {frames} frames. {verdict}."));
    }
    if let Some(verified) = session.verified_rewinds {
        let verdict = match verified {
            0 => "None could be played again",
            _ => "None differed",
        };
        lines.push(format!("Rewinds were verified on {verified} of {frames} frames. {verdict}."));
    }
    lines
}

fn check_writable(action: &str, path: Option<&Path>) -> Result<(), Error> {
    let problem = path.and_then(|path| Some((path, platform::why_unwritable(path)?)));
    problem.map_or(Ok(()), |(path, why)| Err(Error::io(action, path, why)))
}
