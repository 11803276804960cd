//! The file that `--trace` writes, in Chrome's trace format.
//!
//! The tracing-chrome crate gives each thread a track. A scene moves between threads, so this
//! writer gives each scene a track instead.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use serde_json::{Map, Value, json};

use crate::{
    error::Error,
    platform::{self, File, Instant, now},
};

/// Only this many letters are remembered, so one that arrives after that many more gets no arrow.
const MOST_LETTERS: usize = 1 << 18;

pub(super) type Fields = Map<String, Value>;

/// A trace that is being written.
pub(super) struct Trace {
    path: PathBuf,
    file: BufWriter<File>,
    failure: Option<io::Error>,
    began: Instant,
    tracks: BTreeMap<String, usize>,
    taken: BTreeSet<usize>,
    /// The track and time at which each letter was sent, by its trace id. It is kept after it
    /// arrives, since a broadcast arrives many times.
    letters: BTreeMap<u64, (usize, Instant)>,
    arrows: u64,
}

impl Trace {
    pub(super) fn create(path: &Path) -> Result<Self, Error> {
        let file = platform::create_file(path)
            .map_err(|cause| Error::io("write the trace", path, cause))?;
        let mut file = BufWriter::new(file);
        let name = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "game"}});
        Ok(Self {
            path: path.into(),
            failure: write!(file, "[\n{name}").err(),
            file,
            began: now(),
            tracks: BTreeMap::new(),
            taken: BTreeSet::new(),
            letters: BTreeMap::new(),
            arrows: 0,
        })
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        let closed = self.file.write_all(b"\n]\n").and_then(|()| self.file.flush());
        self.failure.map_or(closed, Err).map_err(|it| Error::io("write the trace", &self.path, it))
    }

    pub(super) fn track(&mut self, name: String) -> usize {
        if let Some(&known) = self.tracks.get(&name) {
            return known;
        }
        let track = self.tracks.len() + 1;
        self.write(track, json!({"ph": "M", "name": "thread_name", "args": {"name": name}}));
        self.tracks.insert(name, track);
        track
    }

    /// Claims a track of this name that nothing else is using, since the slices on one track must
    /// not overlap.
    pub(super) fn take_track(&mut self, name: &str) -> usize {
        let (mut track, mut number) = (self.track(name.into()), 1);
        while !self.taken.insert(track) {
            number += 1;
            track = self.track(format!("{name} {number}"));
        }
        track
    }

    pub(super) fn release_track(&mut self, track: usize) {
        self.taken.remove(&track);
    }

    pub(super) fn slice(&mut self, track: usize, name: &str, times: [Instant; 2], fields: &Fields) {
        let (ts, dur) = (self.since_start(times[0]), microseconds(times[0], times[1]));
        self.write(track, json!({"ph": "X", "name": name, "ts": ts, "dur": dur, "args": fields}));
    }

    pub(super) fn instant(&mut self, track: usize, name: &Value, fields: &Fields) {
        let ts = self.since_start(now());
        self.write(track, json!({"ph": "i", "name": name, "ts": ts, "args": fields}));
    }

    pub(super) fn sent(&mut self, track: usize, trace_id: u64) {
        if self.letters.len() == MOST_LETTERS {
            self.letters.pop_first();
        }
        self.letters.insert(trace_id, (track, now()));
    }

    /// Draws an arrow from where a letter was sent to here. Each end binds to the innermost slice
    /// around it.
    pub(super) fn arrived(&mut self, track: usize, trace_id: u64, name: &Value) {
        let Some(&sent) = self.letters.get(&trace_id) else { return };
        self.arrows += 1;
        for (phase, (track, time)) in [("s", sent), ("f", (track, now()))] {
            let (id, ts) = (self.arrows, self.since_start(time));
            let end =
                json!({"ph": phase, "bp": "e", "cat": "mail", "name": name, "id": id, "ts": ts});
            self.write(track, end);
        }
    }

    fn write(&mut self, track: usize, mut event: Value) {
        (event["pid"], event["tid"]) = (1.into(), track.into());
        if self.failure.is_none() {
            self.failure = write!(self.file, ",\n{event}").err();
        }
    }

    fn since_start(&self, time: Instant) -> f64 {
        microseconds(self.began, time)
    }
}

fn microseconds(from: Instant, to: Instant) -> f64 {
    to.duration_since(from).as_nanos() as f64 / 1000.0
}
