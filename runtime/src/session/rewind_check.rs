//! Checking on every frame that a rewind loses nothing.

use crate::{
    coordinator::{Coordinator, rewind},
    error::{Error, ErrorKind},
    format::first_difference,
};

/// How many frames are played again, at the least.
const FRAMES_REPEATED: usize = 4;

/// Goes back some frames, plays them again, and fails if the game then differs. Returns whether any
/// frame could be played again.
pub(super) async fn check(game: &mut Coordinator) -> Result<bool, Error> {
    let (frame, expected) = (game.frames(), game.state_to_compare().await?);
    let failed = |message| Err(Error::new(ErrorKind::Diverged, message));
    match rewind::repeat_last_frames(game, FRAMES_REPEATED).await {
        Ok(0) => return Ok(false),
        Ok(_) => {}
        Err(why) => return failed(format!("a rewind from frame {frame} would be refused: {why}")),
    }
    match first_difference(&expected, &game.state_to_compare().await?, "rewound") {
        None => Ok(true),
        Some(difference) => failed(format!(
            "a rewind loses something at frame {frame}: {difference}. Look for a `#[serde(skip)]` \
             field that matters, a loop over a `HashSet` or `HashMap`, or state outside the game, \
             such as a static."
        )),
    }
}
