//! The methods of [`Headless`] for going back to a moment that it has kept.

use std::{fmt, sync::Arc};

use super::Headless;
use crate::{error::Error, session::snapshots::SessionSnapshot};

/// One moment of a [`Headless`] game, kept in memory. Clones share it.
///
/// It costs far less than a save, and can be taken in the middle of a transition.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("quest").headless(Level).await?;
/// let start = game.snapshot().await?;
/// game.step(30).await?;
/// let later = game.state_hash().await?;
///
/// game.restore(&start).await?;
/// game.step(30).await?;
/// assert_eq!(game.state_hash().await?, later);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct Snapshot(Arc<SessionSnapshot>);

/// Snapshots. Neither call uses up a frame, or sends an event.
impl Headless {
    /// Keeps this moment: every scene, the history, and the buttons and the pointer.
    pub async fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let taken = self.run(|mut session| async move { session.snapshot().await }).await?;
        Ok(Snapshot(Arc::new(taken)))
    }

    /// Goes to a moment that this game has kept, from which it then goes on bit for bit. Saves and
    /// keyed data stay as they are.
    ///
    /// It fails, and names the line, if a closure or a script that was waiting then has run since.
    /// After an error, the game is as it was.
    pub async fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let snapshot = snapshot.0.clone();
        self.run(|mut session| async move { session.restore(&snapshot).await }).await
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").finish_non_exhaustive()
    }
}
