//! Looking at frames of the history without giving up the present. Each error is whole sentences.

use std::mem;

use greenroom_protocol::value::Json;

use super::{
    Coordinator,
    history::History,
    outputs::Outputs,
    past::Past,
    rewind,
    seek::{Probe, SeekOptions, seek},
    snapshot::GameSnapshot,
};
use crate::{
    executor::drop_quietly,
    format::Field,
    timeline::{Scope, Timeline},
};

/// The game shows a frame of its history, and this holds its present. Nothing may run or change in the
/// game until [`HistoryView::end`].
pub(crate) struct HistoryView {
    /// Its actors wait untouched, so even what no snapshot holds comes back. None until a frame is shown.
    present: Option<Timeline>,
    past: Past,
    /// The frame's index in the history.
    index: usize,
}

/// A search for the frame in which a field last changed. It goes back one route at a time.
pub(crate) struct ChangeSearch {
    field: Field,
    /// The earliest frame that has been read, and the field's value there. All later ones had the same.
    earliest: Option<(usize, Option<Json>)>,
    /// The next frame to read, going backwards.
    next: Option<usize>,
}

pub(crate) enum SearchResult {
    ChangedIn(usize),
    NeverChanged,
    Unfinished,
}

/// The frames of a game's history, by index.
#[derive(Clone, Copy)]
pub(crate) struct KeptFrames<'a>(&'a History<GameSnapshot>);

impl<'a> KeptFrames<'a> {
    /// None while it has none.
    pub(crate) fn of(game: &'a Coordinator) -> Option<Self> {
        game.past.history.as_deref().filter(|it| it.last().is_some()).map(Self)
    }

    pub(crate) fn last(self) -> usize {
        self.0.last().unwrap_or(0)
    }

    pub(crate) fn number(self, index: usize) -> u64 {
        self.0.number(index)
    }

    /// None if the frame has been rewound, or is too old.
    pub(crate) fn index_of(self, number: u64) -> Option<usize> {
        self.0.index_of(number)
    }
}

impl HistoryView {
    /// No scene may be stalled. It starts at the last frame.
    pub(crate) async fn begin(game: &mut Coordinator) -> Result<Self, String> {
        rewind::keep_edits(game).await;
        let index = KeptFrames::of(game).ok_or("no frame has been kept yet.")?.last();
        Ok(Self { present: None, past: game.past.clone(), index })
    }

    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// Shows the latest frame up to this one that can be reached. After an error it stays where it was.
    pub(crate) async fn go_to(
        &mut self,
        game: &mut Coordinator,
        index: usize,
    ) -> Result<(), String> {
        self.play_to(game, index, None).await
    }

    /// Reads the field in some more frames, and leaves one of those on show.
    pub(crate) async fn search(
        &mut self,
        game: &mut Coordinator,
        search: &mut ChangeSearch,
    ) -> Result<SearchResult, String> {
        let Some(next) = search.next else { return Ok(SearchResult::NeverChanged) };
        let mut values = Vec::new();
        self.play_to(game, next, Some((&search.field, &mut values))).await?;
        for (index, value) in (0..=self.index).rev().zip(values.into_iter().rev()) {
            if let Some((later, _)) = search.earliest.take_if(|(_, later)| *later != value) {
                return Ok(SearchResult::ChangedIn(later));
            }
            (search.earliest, search.next) = (Some((index, value)), index.checked_sub(1));
        }
        Ok(SearchResult::Unfinished)
    }

    /// Brings the present back, with its history as it was.
    pub(crate) async fn end(self, game: &mut Coordinator) {
        let Some(present) = self.present else { return };
        let shown = mem::replace(&mut game.timeline, present);
        let copies = shown.scenes().filter(|it| Scope::Rewound.holds(it));
        copies.for_each(|scene| game.executor.discard(scene.actor()));
        drop_quietly((shown, mem::replace(&mut game.past, self.past)));
        redraw_silently(game).await;
    }

    async fn play_to(
        &mut self,
        game: &mut Coordinator,
        index: usize,
        probe: Option<Probe<'_>>,
    ) -> Result<(), String> {
        let history = game.past.history.as_ref().expect("a view begins only with one");
        let route = history.route(index, 0, |it| it.timeline.check_closures())?;
        let wants_to_quit = game.quit.is_requested;
        let options =
            SeekOptions { probe, keeps_present: self.present.is_none(), ..SeekOptions::new(route) };
        let replaced = Box::pin(seek(game, options)).await?.present;
        match self.present {
            None => self.present = Some(replaced),
            Some(_) => drop_quietly(replaced),
        }
        (game.quit.is_requested, self.index) = (wants_to_quit, route.target);
        redraw_silently(game).await;
        Ok(())
    }
}

impl ChangeSearch {
    /// It looks at the frame with this index first.
    pub(crate) fn new(field: Field, from: usize) -> Self {
        Self { field, earliest: None, next: Some(from) }
    }
}

/// These frames have reported their faults once already.
async fn redraw_silently(game: &mut Coordinator) {
    let outputs = mem::replace(&mut game.outputs, Outputs::silent());
    game.timeline.stack_mut().invalidate_pictures();
    game.redraw().await;
    game.outputs = outputs;
}
