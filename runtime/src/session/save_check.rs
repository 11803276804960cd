//! Checking on every frame that a save loses nothing.

use std::sync::Arc;

use greenroom_protocol::store::SlotInfo;

use crate::{
    coordinator::Coordinator,
    error::{Error, ErrorKind},
    format::{Author, FrameInput, first_difference},
};

const SLOT: &str = "verify-saves";

/// A copy of the game that was made by saving and loading it. It plays the same frame as the
/// original, and then the two are compared.
pub(super) struct LoadedCopy {
    loaded: Coordinator,
    left_out: Vec<String>,
}

impl LoadedCopy {
    /// Makes the copy. Returns None during a transition, while a scene is stalled, and while the
    /// game holds something that saves leave out on purpose.
    pub(super) async fn fork(game: &mut Coordinator) -> Result<Option<Self>, Error> {
        if !game.is_quiescent() {
            return Ok(None);
        }
        let frame = game.frames();
        let failed = |why| Error::new(ErrorKind::Save, format!("after frame {frame}: {why}"));
        let capture = game.capture_to_save(SLOT).await.map_err(failed)?;
        if capture.is_partial {
            return Ok(None);
        }
        let file = game.config().format.encode(&capture, &SlotInfo::default(), Author::Player);
        let (_, save) = file.map_err(|why| failed(format!("cannot save: {why}.")))?;
        let mut loaded = game.silent_copy();
        let (globals, assets) =
            (game.timeline().stack().initial_globals(), game.timeline().state().assets());
        loaded
            .load_with_globals(globals, SLOT, &Arc::new(save), assets.clone())
            .await
            .map_err(failed)?;
        Ok(Some(Self { loaded, left_out: capture.left_out() }))
    }

    /// Plays `input` in the copy, and fails if it then differs from `untouched`, which has already
    /// played it.
    pub(super) async fn compare(
        mut self,
        untouched: &mut Coordinator,
        input: &FrameInput,
    ) -> Result<(), Error> {
        self.loaded.frame(input).await;
        if untouched.state().await?.hashes() == self.loaded.state().await?.hashes() {
            return Ok(());
        }
        let (expected, found) =
            (untouched.state_to_compare().await?, self.loaded.state_to_compare().await?);
        let Some(difference) = first_difference(&expected, &found, "loaded") else { return Ok(()) };
        let remedy = match self.left_out.as_slice() {
            [] => "Look for a `#[serde(skip)]` field that matters, or a loop over a `HashSet` or \
                   `HashMap`, whose order a load changes."
                .into(),
            all => format!(
                "It leaves out {}. Use events, or make them again in `restored`.",
                all.join(", and ")
            ),
        };
        let frame = untouched.frames();
        let message = format!("a save loses something at frame {frame}: {difference}. {remedy}");
        Err(Error::new(ErrorKind::Diverged, message))
    }
}
