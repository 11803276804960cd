//! The frames that a rewind can go back to. It runs nothing, and knows nothing of what a snapshot is.
//!
//! Each frame keeps its input, and some keep a snapshot. A frame is reached by restoring an earlier
//! snapshot and playing the frames between again. Recent snapshots are close together, so that this
//! is quick, and older ones are far apart, so that they take little memory.

#[cfg(test)]
mod tests;

use std::{collections::VecDeque, sync::Arc};

use greenroom_protocol::Ticks;

use crate::format::FrameInput;

/// How many frames apart the recent snapshots are.
const RECENT_SPACING: usize = 15;
/// How many frames apart a held rewind adds them, ahead of itself.
const CLOSE_SPACING: usize = 5;
/// How many frames apart the older ones are.
const WIDE_SPACING: usize = 180;
/// How many frames count as recent.
const RECENT: usize = 3 * WIDE_SPACING;
/// A rewind that plays fewer frames than this has time left to add a snapshot further back.
const SHORT_ROUTE: usize = 3;
/// The most frames that are played again to get back to before a closure was made.
const MOST_REPLAYED: usize = 1_200;

/// Frames are known by their index, which holds until the next frame is added.
pub(super) struct History<S> {
    /// The first always has a snapshot.
    frames: VecDeque<KeptFrame<S>>,
    /// How many frames have been dropped from the front.
    dropped: usize,
    /// How much time is kept.
    length: Ticks,
    /// The earliest time that a rewind goes to. Frames before it are kept only for their snapshot.
    earliest: Ticks,
    /// The time that the last rewind asked for, if no frame has been added since. A rewind that
    /// follows starts from there, so that many short ones add up exactly.
    rewound_to: Option<Ticks>,
    bytes: usize,
}

struct KeptFrame<S> {
    /// The real time at the frame's end.
    time: Ticks,
    /// The game's count of frames at its end. A rewind leaves a gap in these.
    number: u64,
    input: KeptInput,
    /// The game at the frame's end, and how many bytes that takes.
    snapshot: Option<(Arc<S>, usize)>,
}

#[derive(Clone)]
enum KeptInput {
    /// Playing the frame again would not give the same game, or would repeat something outside it.
    Unrepeatable,
    OnlyTime(Ticks),
    Full(Arc<FrameInput>),
}

/// A way to reach a frame: restore the snapshot of `start`, and play the frames after it up to
/// `target`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Route {
    pub(super) start: usize,
    pub(super) target: usize,
}

impl Route {
    /// Whether it is worth leaving snapshots along it, for a rewind that goes on from its end.
    pub(super) fn is_long(self) -> bool {
        self.target - self.start >= RECENT_SPACING
    }
}

impl<S> Clone for History<S> {
    fn clone(&self) -> Self {
        let copy = |it: &KeptFrame<S>| KeptFrame {
            time: it.time,
            number: it.number,
            input: it.input.clone(),
            snapshot: it.snapshot.clone(),
        };
        Self { frames: self.frames.iter().map(copy).collect(), ..*self }
    }
}

impl<S> KeptFrame<S> {
    fn is_repeatable(&self) -> bool {
        !matches!(self.input, KeptInput::Unrepeatable)
    }

    fn size(&self) -> usize {
        let input = match &self.input {
            KeptInput::Full(input) => size_of::<FrameInput>() + size_of_val(&input.events[..]),
            _ => 0,
        };
        size_of::<Self>() + input + self.snapshot.as_ref().map_or(0, |it| it.1)
    }
}

/// Adding and dropping frames.
impl<S> History<S> {
    pub(super) fn new(length: Ticks) -> Self {
        let (frames, earliest) = (VecDeque::new(), Ticks::ZERO);
        Self { frames, dropped: 0, length, earliest, rewound_to: None, bytes: 0 }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.length);
    }

    pub(super) fn last(&self) -> Option<usize> {
        self.frames.len().checked_sub(1)
    }

    pub(super) fn now(&self) -> Ticks {
        self.frames.back().map_or(Ticks::ZERO, |frame| frame.time)
    }

    /// Whether the frame at this index, which may be the next one, is due a snapshot.
    pub(super) fn is_snapshot_due(&self, index: usize) -> bool {
        (self.dropped + index).is_multiple_of(RECENT_SPACING)
    }

    /// Whether a frame should get a snapshot as it is played again.
    pub(super) fn wants_snapshot(&self, index: usize, fills_gaps: bool) -> bool {
        // One that is there already holds closures that have run, or a route would have started at it.
        self.snapshot(index).is_some() || fills_gaps && self.is_close_snapshot_due(index)
    }

    fn is_close_snapshot_due(&self, index: usize) -> bool {
        (self.dropped + index).is_multiple_of(CLOSE_SPACING)
    }

    /// How many frames have been added since the last one with a snapshot.
    pub(super) fn frames_since_snapshot(&self) -> usize {
        self.frames.iter().rev().take_while(|frame| frame.snapshot.is_none()).count()
    }

    /// Adds the frame with this number, which lasted `dt`. `input` is None if it cannot be played again.
    pub(super) fn push(
        &mut self,
        (number, dt): (u64, Ticks),
        input: Option<&FrameInput>,
        snapshot: Option<(S, usize)>,
    ) {
        if self.frames.is_empty() && snapshot.is_none() {
            return;
        }
        let input = match input.filter(|_| !self.frames.is_empty()) {
            None => KeptInput::Unrepeatable,
            Some(input) if input.is_only_time() => KeptInput::OnlyTime(input.dt),
            Some(input) => KeptInput::Full(Arc::new(input.clone())),
        };
        let snapshot = snapshot.map(|(snapshot, size)| (Arc::new(snapshot), size));
        let frame = KeptFrame { time: self.now() + dt, number, input, snapshot };
        (self.bytes, self.rewound_to) = (self.bytes + frame.size(), None);
        self.frames.push_back(frame);

        if let Some(old) = self.frames.len().checked_sub(RECENT + 1).filter(|&old| old > 0)
            && self.frames[old].is_repeatable()
            && !(self.dropped + old).is_multiple_of(WIDE_SPACING)
        {
            self.set_snapshot(old, None);
        }
        self.forget_before(self.now() - self.length);
    }

    /// Replaces the last frame's end with this one, because the game was changed after it.
    pub(super) fn amend(&mut self, number: u64, snapshot: (S, usize)) {
        let Some(last) = self.last() else {
            return self.push((number, Ticks::ZERO), None, Some(snapshot));
        };
        self.set_snapshot(last, Some(snapshot));
        self.bytes -= self.frames[last].size();
        self.frames[last].input = KeptInput::Unrepeatable;
        self.bytes += self.frames[last].size();
    }

    pub(super) fn set_snapshot(&mut self, index: usize, snapshot: Option<(S, usize)>) {
        let frame = &mut self.frames[index];
        self.bytes -= frame.size();
        frame.snapshot = snapshot.map(|(snapshot, size)| (Arc::new(snapshot), size));
        self.bytes += frame.size();
    }

    pub(super) fn forget_before(&mut self, time: Ticks) {
        self.earliest = self.earliest.max(time);
        let is_too_old = |frame: &&KeptFrame<S>| frame.time <= self.earliest;
        let too_old = self.frames.iter().take_while(is_too_old).enumerate();
        let first_needed = too_old.filter(|(_, frame)| frame.snapshot.is_some()).last();
        for frame in self.frames.drain(..first_needed.map_or(0, |(index, _)| index)) {
            (self.bytes, self.dropped) = (self.bytes - frame.size(), self.dropped + 1);
        }
    }

    /// If the history takes more than `most` bytes, the time from which it would fit. The latest
    /// snapshot always stays.
    pub(super) fn start_that_fits(&self, most: usize) -> Option<Ticks> {
        let (mut bytes, mut start) = (self.bytes, None);
        for (index, frame) in self.frames.iter().enumerate().take_while(|_| self.bytes > most) {
            if frame.snapshot.is_some() && index > 0 {
                start = Some(frame.time);
                if bytes <= most {
                    break;
                }
            }
            bytes -= frame.size();
        }
        start
    }

    /// Drops the frames after `target`, once the game has gone back by `time` to reach it.
    pub(super) fn end_rewind(&mut self, target: usize, time: Ticks) {
        let wanted = self.wanted_time(time);
        self.drop_after(target);
        self.rewound_to = Some(wanted);
    }

    pub(super) fn drop_after(&mut self, index: usize) {
        self.bytes -= self.frames.drain(index + 1..).map(|frame| frame.size()).sum::<usize>();
        self.rewound_to = None;
    }
}

/// The numbers of frames.
impl<S> History<S> {
    pub(super) fn number(&self, index: usize) -> u64 {
        self.frames[index].number
    }

    pub(super) fn index_of(&self, number: u64) -> Option<usize> {
        self.frames.binary_search_by_key(&number, |frame| frame.number).ok()
    }
}

/// Finding the way to a frame.
impl<S> History<S> {
    pub(super) fn snapshot(&self, index: usize) -> Option<&Arc<S>> {
        self.frames[index].snapshot.as_ref().map(|it| &it.0)
    }

    /// The input of a frame on a route.
    pub(super) fn input(&self, index: usize) -> Arc<FrameInput> {
        match &self.frames[index].input {
            KeptInput::Full(input) => input.clone(),
            &KeptInput::OnlyTime(dt) => Arc::new(FrameInput { dt, ..FrameInput::default() }),
            KeptInput::Unrepeatable => unreachable!("no route goes through such a frame"),
        }
    }

    /// The route to the latest frame that is at least `time` back and can be reached, or else to the
    /// earliest. None if there are no frames. It fails as `check` does for the nearest snapshot, if
    /// that refuses every one that would serve.
    pub(super) fn route_back<E>(
        &self,
        time: Ticks,
        check: impl Fn(&S) -> Result<(), E>,
    ) -> Option<Result<Route, E>> {
        let wanted = self.wanted_time(time);
        self.last()?;
        let target = self.frames.partition_point(|frame| frame.time <= wanted).saturating_sub(1);
        Some(self.route(target, 0, check))
    }

    /// A route to the last frame that plays `at_least` frames, or as many as can be played.
    pub(super) fn route_to_last<E>(
        &self,
        at_least: usize,
        check: impl Fn(&S) -> Result<(), E>,
    ) -> Option<Result<Route, E>> {
        let route = self.route(self.last()?, at_least, check);
        Some(route).filter(|it| !it.as_ref().is_ok_and(|it| Some(it.target) != self.last()))
    }

    /// A short route that adds a snapshot to the nearest gap before `route`, so that the gap has been
    /// filled by the time that a held rewind gets there. None if `route` leaves no time for that.
    pub(super) fn route_into_gap(&self, route: Route) -> Option<Route> {
        let index = Some(route.start).filter(|_| route.target - route.start < SHORT_ROUTE)?;
        let nearby = index.saturating_sub(RECENT - 2 * CLOSE_SPACING)..index;
        nearby.rev().filter(|&start| self.snapshot(start).is_some()).find_map(|start| {
            let target = (start + 1..index).find(|&it| self.is_close_snapshot_due(it))?;
            let is_gap = |frame: &KeptFrame<S>| frame.is_repeatable() && frame.snapshot.is_none();
            self.frames.range(start + 1..=target).all(is_gap).then_some(Route { start, target })
        })
    }

    fn wanted_time(&self, back: Ticks) -> Ticks {
        (self.rewound_to.unwrap_or(self.now()) - back).max(self.earliest)
    }

    /// A route to the latest frame up to `target` that can be reached.
    pub(super) fn route<E>(
        &self,
        mut target: usize,
        at_least: usize,
        check: impl Fn(&S) -> Result<(), E>,
    ) -> Result<Route, E> {
        let (mut start, mut refusal) = (target, None);
        loop {
            let is_earliest = start == 0 || !self.frames[start].is_repeatable();
            if let Some(snapshot) =
                self.snapshot(start).filter(|_| is_earliest || target - start >= at_least)
            {
                match check(snapshot) {
                    Ok(()) => return Ok(Route { start, target }),
                    Err(why) => refusal = refusal.or(Some(why)),
                }
            }
            match refusal {
                Some(why) if is_earliest || target - start >= MOST_REPLAYED => return Err(why),
                // The frames from here to the target cannot be reached, as when a scene was late.
                None if is_earliest => target = start - 1,
                _ => {}
            }
            start -= 1;
        }
    }
}
