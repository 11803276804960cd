//! Moving through the history for the inspector. Each error is whole sentences.

use super::Session;
use crate::{
    coordinator::{
        rewind,
        viewing::{ChangeSearch, HistoryView, KeptFrames, SearchResult},
    },
    format::{Field, Step},
    inspector::IS_BUILT,
    platform::{self, Instant},
};

impl Session {
    pub(super) async fn keep_history(&mut self) {
        self.game.keep_history();
        self.recording.keep_whole_run();
        self.recording.write(|| Step::KeepHistory).await;
    }

    /// Makes the frame on show the present, and drops the later ones. Call it before anything changes
    /// the game.
    pub(crate) async fn play_on(&mut self) -> Result<(), String> {
        let Some(index) = self.inspector.view.as_ref().filter(|_| IS_BUILT).map(|it| it.index())
        else {
            return Ok(());
        };
        // It goes by way of the present, to arrive exactly as a replay of this does.
        self.show_present().await;
        let frames = self.last_index() - index;
        self.begin_step();
        let result = Box::pin(rewind::go_back(&mut self.game, frames)).await;
        if result.is_ok() {
            self.leave_replay();
            self.recording.write(|| Step::Back(frames)).await;
        }
        self.end_step().await;
        result
    }

    pub(super) async fn show_present(&mut self) {
        self.inspector.search = None;
        if let Some(view) = self.inspector.view.take().filter(|_| IS_BUILT) {
            Box::pin(view.end(&mut self.game)).await;
        }
    }

    pub(super) async fn pause(&mut self) {
        self.inspector.is_paused = true;
        // A replay has recorded when each stalled scene replies, so it must not be waited for.
        if self.playback.is_none() {
            self.await_stalled().await.ok();
        }
    }

    /// Shows the latest frame up to this index that can be reached.
    pub(super) async fn show_frame(&mut self, index: usize) -> Result<(), String> {
        self.pause().await;
        if index >= self.last_index() {
            self.show_present().await;
            return Ok(());
        }
        self.begin_view().await?;
        let view = self.inspector.view.as_mut().expect("it has just begun");
        let result = view.go_to(&mut self.game, index).await;
        if view.index() == self.last_index() {
            self.show_present().await;
        }
        result
    }

    /// Passes over the frames that cannot be reached, as when a scene was late in them.
    pub(super) async fn show_next_frame(&mut self) -> Result<(), String> {
        let from = self.shown_index();
        for index in from + 1..=self.last_index() {
            self.show_frame(index).await?;
            if self.shown_index() != from {
                break;
            }
        }
        Ok(())
    }

    /// If the last search has just ended on this frame, this one finds the change before that.
    pub(super) async fn begin_search(
        &mut self,
        field: Field,
        found_in: Option<usize>,
    ) -> Result<(), String> {
        self.pause().await;
        self.begin_view().await?;
        let origin = self.shown_index();
        let from = origin.saturating_sub(usize::from(found_in == Some(origin)));
        self.inspector.search = Some((ChangeSearch::new(field, from), origin));
        Ok(())
    }

    /// Goes on with the search, if there is one, until it ends or the time is up.
    pub(super) async fn continue_search(&mut self, deadline: Option<Instant>) {
        while let (Some((search, origin)), Some(view)) =
            (&mut self.inspector.search, &mut self.inspector.view)
        {
            let (index, message) = match view.search(&mut self.game, search).await {
                Ok(SearchResult::Unfinished) if deadline.is_none_or(|it| platform::now() < it) => {
                    continue;
                }
                Ok(SearchResult::Unfinished) => return self.show_message("Searching…"),
                Ok(SearchResult::ChangedIn(index)) => {
                    self.inspector.found_in = Some(index);
                    (index, "It changed in this frame.".into())
                }
                Ok(SearchResult::NeverChanged) => {
                    (*origin, "It has no earlier change in the history.".into())
                }
                Err(why) => (*origin, format!("Cannot search further back: {why}")),
            };
            self.inspector.search = None;
            let shown = self.show_frame(index).await;
            self.show_message(&shown.err().unwrap_or(message));
        }
    }

    async fn begin_view(&mut self) -> Result<(), String> {
        if self.inspector.view.is_none() {
            self.inspector.view = Some(Box::new(HistoryView::begin(&mut self.game).await?));
        }
        Ok(())
    }

    fn shown_index(&self) -> usize {
        self.inspector.view.as_ref().map_or(self.last_index(), |view| view.index())
    }

    fn last_index(&self) -> usize {
        KeptFrames::of(&self.game).map_or(0, KeptFrames::last)
    }
}
