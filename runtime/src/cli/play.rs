//! One run of the program, with a window or without.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use greenroom_protocol::Ticks;
use pollster::block_on;

use super::{flags::Flags, report::RunReport, script::InputScript};
use crate::{
    Error,
    config::Config,
    coordinator::Opening,
    driver::{Host, Screenshots, Session},
};

/// A run whose files have been checked, and that has not started.
pub(crate) struct Play {
    opening: Opening,
    plan: Plan,
}

/// What the flags ask of a run.
pub(crate) struct Plan {
    script: InputScript,
    last_frame: Option<u64>,
    screenshot: Option<PathBuf>,
    report: Option<PathBuf>,
}

impl Play {
    pub(super) fn prepare(flags: &Flags, opening: Opening) -> Result<Self, Error> {
        let script =
            flags.script.as_deref().map(|it| InputScript::read(it, &opening.config.settings));
        let script = script.transpose()?;
        let scripts_end = script.as_ref().map(|script| script.last_frame().unwrap_or(0));
        // Now, and not after an hour of play.
        check_writable("write the screenshot", flags.screenshot.as_deref())?;
        check_writable("write the report", flags.report.as_deref())?;
        let plan = Plan {
            script: script.unwrap_or_default(),
            last_frame: flags.frames.or(scripts_end.filter(|_| flags.headless)),
            screenshot: flags.screenshot.clone(),
            report: flags.report.clone(),
        };
        Ok(Self { opening, plan })
    }

    pub(crate) fn config(&self) -> &Config {
        &self.opening.config
    }

    pub(super) fn without_window(self) -> Result<(), Error> {
        let step = self.config().settings.step;
        self.drive(|host, plan| {
            let plan = plan.clone();
            block_on(host.run(|mut session| async move {
                while plan.goes_on(&session) {
                    plan.frame(&mut session, step).await?;
                }
                Ok(())
            }))
        })
    }

    /// Starts the game, lets `frames` play it, and ends it in order whether or not that failed.
    pub(crate) fn drive(
        self,
        frames: impl FnOnce(&Host, &Arc<Plan>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (host, plan) = (block_on(Host::open(self.opening))?, Arc::new(self.plan));
        let played = frames(&host, &plan);
        let ended = block_on(host.run(|mut session| async move { plan.end(&mut session).await }));
        played.and(ended)
    }
}

impl Plan {
    pub(crate) fn goes_on(&self, Session { game, .. }: &Session) -> bool {
        !game.wants_to_quit && self.last_frame.is_none_or(|last| game.frames < last)
    }

    pub(crate) async fn frame(&self, session: &mut Session, dt: Ticks) -> Result<(), Error> {
        self.script.feed(session.game.frames + 1, session)?;
        session.frame(dt).await;
        session.game.faults.truncate(RunReport::MOST_FAULTS);
        Ok(())
    }

    /// The screenshot and the report show the last frame, before the scenes exit.
    async fn end(&self, Session { game, .. }: &mut Session) -> Result<(), Error> {
        let frame = game.compose();
        let report = match &self.report {
            Some(path) => Some((path, RunReport::of(game).await)),
            None => None,
        };
        game.close().await;
        let reported = report.map_or(Ok(()), |(path, report)| report?.write(&game.faults, path));
        let shoot = |path| Screenshots::default().write(&frame, frame.size, path);
        reported.and(self.screenshot.as_deref().map_or(Ok(()), shoot))
    }
}

fn check_writable(action: &str, path: Option<&Path>) -> Result<(), Error> {
    let Some(path) = path else { return Ok(()) };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    match folder {
        _ if path.is_dir() => Err(Error::io(action, path, "it is a folder")),
        Some(folder) if !folder.is_dir() => {
            Err(Error::io(action, path, "its folder does not exist"))
        }
        _ => Ok(()),
    }
}
