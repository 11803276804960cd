//! The replay that each machine writes after a desync, and comparing two of them.

use std::{
    io::{BufRead, BufWriter, Write},
    path::Path,
    sync::Arc,
};

use greenroom_protocol::{ids, store::Stored, value::Json};
use greenroom_scenes::api::Scene;
use serde::{Deserialize, Serialize};

use crate::{
    config::Config,
    error::{Error, ErrorKind},
    format::{
        Check, FrameInput, InputChanges, MatchSetup, MatchStep, ReplayHeader, Step,
        difference_of_states, write_line,
    },
    platform,
};

/// The first scene of a desync's replay, which has only the match and not the menus around it.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchViewer;

impl Scene for MatchViewer {
    const NAME: &str = "greenroom_match";
}

/// A match up to the frame in which it differed.
pub(crate) struct Desync<'a> {
    pub(crate) setup: &'a MatchSetup,
    pub(crate) frames: &'a [InputChanges],
    pub(crate) check: Check,
    pub(crate) state: Json,
}

impl Desync<'_> {
    pub(crate) fn write(self, path: &Path, config: &Config) -> std::io::Result<()> {
        let first = (MatchViewer::NAME.into(), Arc::new(Json::Null));
        let header = ReplayHeader::new(&config.format, self.setup.seed, first, Stored::default());
        let header = header.with_preloaded(&config.shared).map_err(std::io::Error::other)?;
        let start = Some((ids::child(ids::ROOT, 0), self.setup.clone()));
        let frame = Step::Frame(FrameInput { dt: config.settings.step, ..FrameInput::default() });
        platform::create_file_atomically(path, |file| {
            let mut file = BufWriter::new(file);
            write_line(&mut file, &header)?;
            write_line(
                &mut file,
                &Step::Match(Box::new(MatchStep { start, ..MatchStep::default() })),
            )?;
            for (number, changes) in (1..=self.check.frame).zip(self.frames) {
                let check = Some(self.check).filter(|it| it.frame == number);
                let step =
                    MatchStep { frames: vec![changes.clone()], check, ..MatchStep::default() };
                write_line(&mut file, &frame)?;
                write_line(&mut file, &Step::Match(Box::new(step)))?;
            }
            write_line(&mut file, &Step::Desync { frame: self.check.frame, state: self.state })?;
            file.flush()
        })
    }
}

/// Names the first value that differs between the states at the ends of two desyncs' replays.
pub(crate) async fn compare(paths: [&Path; 2]) -> Result<String, Error> {
    let ((frame, a), (other_frame, b)) = (read_state(paths[0]).await?, read_state(paths[1]).await?);
    let names = paths.map(|it| it.display().to_string());
    if frame != other_frame {
        return Err(Error::invalid(format!(
            "{} ends at frame {frame} and {} at frame {other_frame}. Give the two sides of one desync.",
            names[0], names[1]
        )));
    }
    Ok(match difference_of_states([(&names[0], &a), (&names[1], &b)]) {
        Some(difference) => format!("After frame {frame}, {difference}."),
        None => format!("After frame {frame}, the two have the same values."),
    })
}

async fn read_state(path: &Path) -> Result<(u32, Json), Error> {
    let unreadable = |cause| Error::io("read the replay", path, cause);
    let mut last = Vec::new();
    for line in platform::open_file(path).await.map_err(unreadable)?.split(b'\n') {
        last = Some(line.map_err(unreadable)?)
            .filter(|it| !it.trim_ascii().is_empty())
            .unwrap_or(last);
    }
    let Ok(Step::Desync { frame, state }) = serde_json::from_slice(&last) else {
        let message = format!(
            "{} does not end in a desync. Give the whole file that a match wrote when it had one.",
            path.display()
        );
        return Err(Error::new(ErrorKind::Save, message));
    };
    Ok((frame, state))
}
