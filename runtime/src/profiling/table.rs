//! The table that `--profile` prints: for each scene and span, its time in a frame.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Write as _, time::Duration};

use super::histogram::Histogram;
use crate::platform;

/// The limits on the table, since spans that a game opens recursively would make rows without end.
const MOST_ROWS: usize = 4096;
const DEEPEST: usize = 12;

/// What a row is listed under.
#[derive(Clone, Copy)]
pub(super) enum Parent<'a> {
    /// The heading for every scene of this name or, with None, the heading for work outside scenes.
    Scene(Option<&'a str>),
    Row(usize),
}

#[derive(Default)]
pub(super) struct Table {
    /// The number of the frame that began last.
    pub(super) frame: u64,
    rows: Vec<Row>,
    /// The heading row of each scene name, which has no times of its own.
    scenes: BTreeMap<String, usize>,
    outside_scenes: Option<usize>,
    is_cut_short: bool,
}

#[derive(Default)]
struct Row {
    name: &'static str,
    depth: usize,
    children: Vec<usize>,
    /// The number of the frame that is being summed, and this row's time in it so far.
    open: Option<(u64, Duration)>,
    times: Histogram,
    worst_frame: u64,
}

impl Table {
    /// Finds or adds the row of this name under `parent`. Returns None once the table is full.
    pub(super) fn row(&mut self, parent: Parent<'_>, name: &'static str) -> Option<usize> {
        let parent = match parent {
            Parent::Row(parent) => parent,
            Parent::Scene(scene) => self.heading(scene)?,
        };
        let Row { children, depth, .. } = &self.rows[parent];
        if let Some(&known) = children.iter().find(|&&child| self.rows[child].name == name) {
            return Some(known);
        }
        let row = self.push(name, depth + 1)?;
        self.rows[parent].children.push(row);
        Some(row)
    }

    pub(super) fn add(&mut self, row: usize, time: Duration) {
        let row = &mut self.rows[row];
        if row.open.is_some_and(|(frame, _)| frame != self.frame) {
            row.close();
        }
        row.open.get_or_insert((self.frame, Duration::ZERO)).1 += time;
    }

    pub(super) fn print(self) {
        platform::print(format_args!("{}", self.text().trim_end_matches('\n')));
    }

    fn heading(&mut self, scene: Option<&str>) -> Option<usize> {
        let known = scene.map_or(self.outside_scenes, |name| self.scenes.get(name).copied());
        known.or_else(|| {
            let row = self.push("", 0)?;
            match scene {
                Some(name) => self.scenes.insert(name.into(), row),
                None => self.outside_scenes.replace(row),
            };
            Some(row)
        })
    }

    fn push(&mut self, name: &'static str, depth: usize) -> Option<usize> {
        if self.rows.len() == MOST_ROWS || depth > DEEPEST {
            self.is_cut_short = true;
            return None;
        }
        self.rows.push(Row { name, depth, ..Row::default() });
        Some(self.rows.len() - 1)
    }

    /// Formats the table. The scenes that took longest in total come first.
    fn text(mut self) -> String {
        self.rows.iter_mut().for_each(Row::close);
        let total = |heading: usize| -> Duration {
            self.rows[heading].children.iter().map(|&row| self.rows[row].times.total).sum()
        };
        let mut headings: Vec<_> =
            self.scenes.iter().map(|(name, &row)| (format!("scene {name}"), row)).collect();
        headings.sort_by_key(|&(_, row)| Reverse(total(row)));
        headings.extend(self.outside_scenes.map(|row| ("outside scenes".into(), row)));

        let width = self.rows.iter().map(|row| 2 * row.depth + row.name.len()).fold(20, usize::max);
        let line = |name: &str, [frames, median, p99, worst, at]: [String; 5]| {
            format!("{name:width$} {frames:>8} {median:>9} {p99:>9} {worst:>9} {at:>9}\n")
        };
        let titles = ["frames", "median", "99%", "worst", "in frame"];
        let mut text = line("milliseconds a frame", titles.map(Into::into));
        for (heading, row) in headings {
            writeln!(text, "{heading}").ok();
            let mut waiting: Vec<_> = self.rows[row].children.iter().rev().collect();
            while let Some(row) = waiting.pop().map(|&row| &self.rows[row]) {
                waiting.extend(row.children.iter().rev());
                text += &line(&("  ".repeat(row.depth) + row.name), row.figures());
            }
        }
        if self.is_cut_short {
            writeln!(text, "Spans past {MOST_ROWS} rows or {DEEPEST} deep have no row.").ok();
        }
        text
    }
}

impl Row {
    fn close(&mut self) {
        let Some((frame, time)) = self.open.take() else { return };
        if time > self.times.longest {
            self.worst_frame = frame;
        }
        self.times.add(time);
    }

    fn figures(&self) -> [String; 5] {
        let Self { times, worst_frame, .. } = self;
        let [median, p99, worst] = [times.percentile(50), times.percentile(99), times.longest]
            .map(|time| format!("{:.3}", time.as_secs_f64() * 1e3));
        [times.count.to_string(), median, p99, worst, worst_frame.to_string()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_add_up_within_a_frame_and_the_slowest_scene_comes_first() {
        let mut table = Table::default();
        let [_, quick, slow] = [None, Some("hud"), Some("level")]
            .map(|scene| table.row(Parent::Scene(scene), "tick").unwrap());
        let step = table.row(Parent::Row(slow), "step").unwrap();
        for frame in 1..=200 {
            table.frame = frame;
            table.add(quick, Duration::from_micros(5));
            let millis = [(70, 40), (71, 10), (72, 10)].iter().find(|it| it.0 == frame);
            table.add(slow, Duration::from_millis(millis.map_or(2, |it| it.1)));
            (0..3 * (frame % 2)).for_each(|_| table.add(step, Duration::from_micros(100)));
        }
        let expected = "\
milliseconds a frame   frames    median       99%     worst  in frame
scene level
  tick                    200     1.984     9.888    40.000        70
    step                  100     0.300     0.300     0.300         1
scene hud
  tick                    200     0.005     0.005     0.005         1
outside scenes
  tick                      0     0.000     0.000     0.000         0
";
        assert_eq!(table.text(), expected);
    }

    #[test]
    fn endless_nesting_and_endless_scenes_make_a_bounded_table_that_says_so() {
        let mut table = Table::default();
        let first = table.row(Parent::Scene(None), "again");
        let nested = std::iter::successors(first, |&row| table.row(Parent::Row(row), "again"));
        assert_eq!(nested.take(100).count(), DEEPEST);
        for scene in 0..MOST_ROWS {
            table.row(Parent::Scene(Some(&scene.to_string())), "tick");
        }
        assert_eq!(table.rows.len(), MOST_ROWS);
        assert!(table.text().ends_with("have no row.\n"));
    }
}
