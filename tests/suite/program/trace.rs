//! Reading what `--trace` wrote, as a viewer does.

use std::ops::Range;

use serde_json::Value;

pub(super) struct Trace(pub(super) Value);

impl Trace {
    pub(super) fn events(&self, phase: &str) -> impl Iterator<Item = &Value> {
        self.0.as_array().unwrap().iter().filter(move |event| event["ph"] == phase)
    }

    pub(super) fn slices(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.events("X").filter(move |slice| slice["name"] == name)
    }

    /// How many spans of this name began between the end of frame `frames.start` and the start of
    /// frame `frames.end`.
    pub(super) fn count_during(&self, name: &str, frames: Range<u64>) -> usize {
        let frame = |number: u64| {
            self.slices("frame").find(|it| it["args"]["number"] == *number.to_string()).unwrap()
        };
        let time = end(frame(frames.start))..start(frame(frames.end));
        self.slices(name).filter(|span| time.contains(&start(span))).count()
    }

    /// The first word of the event's track, then the slices that enclose its start, as in
    /// `level/tick/update`.
    pub(super) fn path(&self, event: &Value) -> String {
        let on_track = |other: &&Value| other["tid"] == event["tid"];
        let track = self.events("M").find(on_track).unwrap()["args"]["name"].as_str().unwrap();
        let mut around: Vec<_> = self.events("X").filter(on_track).collect();
        around.retain(|slice| (start(slice)..=end(slice)).contains(&start(event)));
        around.sort_by(|a, b| start(a).total_cmp(&start(b)));
        let names = around.iter().map(|slice| slice["name"].as_str().unwrap());
        track.split(' ').take(1).chain(names).collect::<Vec<_>>().join("/")
    }
}

pub(super) fn start(event: &Value) -> f64 {
    event["ts"].as_f64().unwrap()
}

pub(super) fn end(slice: &Value) -> f64 {
    start(slice) + slice["dur"].as_f64().unwrap()
}
