//! The columns and rows of a grid.

use glam::{Vec2, vec2};
use greenroom_protocol::Rect;

pub(super) struct Tracks {
    widths: Vec<f32>,
    heights: Vec<f32>,
    gap: f32,
}

impl Tracks {
    /// Each column and row is as large as its largest cell.
    pub(super) fn fit(cells: &[Vec2], columns: usize, gap: f32) -> Self {
        let mut widths = vec![0.0_f32; columns.min(cells.len())];
        cells
            .iter()
            .enumerate()
            .for_each(|(nth, cell)| widths[nth % columns] = widths[nth % columns].max(cell.x));
        let heights =
            cells.chunks(columns).map(|row| row.iter().map(|it| it.y).fold(0.0, f32::max));
        Self { widths, heights: heights.collect(), gap }
    }

    pub(super) fn size(&self) -> Vec2 {
        vec2(self.length(&self.widths), self.length(&self.heights))
    }

    /// The cells, row by row. Spare room in `area` is shared equally among the columns and rows.
    pub(super) fn cells(&self, area: Rect) -> Vec<Rect> {
        let columns = self.edges(&self.widths, area.min.x, area.size().x);
        let rows = self.edges(&self.heights, area.min.y, area.size().y);
        let in_row = |&(top, bottom): &(f32, f32)| {
            columns
                .iter()
                .map(move |&(left, right)| Rect { min: vec2(left, top), max: vec2(right, bottom) })
        };
        rows.iter().flat_map(in_row).collect()
    }

    fn length(&self, tracks: &[f32]) -> f32 {
        tracks.iter().sum::<f32>() + self.gap * tracks.len().saturating_sub(1) as f32
    }

    fn edges(&self, tracks: &[f32], mut start: f32, room: f32) -> Vec<(f32, f32)> {
        let extra = (room - self.length(tracks)).max(0.0) / tracks.len() as f32;
        let edges = tracks.iter().map(|track| {
            let end = start + track + extra;
            (std::mem::replace(&mut start, end + self.gap).round(), end.round())
        });
        edges.collect()
    }
}
