//! Declaring the widgets that hold others.

use std::fmt::Display;

use super::{
    View, Widget,
    node::{Anchor, Kind, Node, Place, Rows},
    style::Style,
};

/// Up to this height in pixels, an `f32` holds every whole number.
const TALLEST_LIST: f32 = 16_000_000.0;
/// A list declares this many rows past each end of what shows, for the focus to move on to.
const SPARE_ROWS: f32 = 2.0;

impl<S: 'static> View<S> {
    /// A column on a background, at a place on the screen. Clicks on it go no further.
    pub fn panel(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let column = Node::new(Kind::Column, None, Place::Screen(anchor), &self.theme);
        let node = self.fill(Node { style: Style::panel(&self.theme), ..column }, contents);
        self.widget(node)
    }

    /// A column with no background, at a place on the screen.
    pub fn anchored(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let node =
            self.fill(Node::new(Kind::Column, None, Place::Screen(anchor), &self.theme), contents);
        self.widget(node)
    }

    /// Widgets one below the other.
    pub fn column(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let node = self.container(Kind::Column, contents);
        self.widget(node)
    }

    /// Widgets side by side.
    pub fn row(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let node = self.container(Kind::Row, contents);
        self.widget(node)
    }

    /// Widgets in rows of this many. Each column is as wide as its widest widget.
    #[track_caller]
    pub fn grid(&mut self, columns: usize, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        if columns == 0 {
            self.outbox.misuse("a grid has 0 columns. Give it 1 or more.");
        }
        let node = self.container(Kind::Grid(columns.max(1)), contents);
        self.widget(node)
    }

    /// A column that shows what fits in its `height` and `width`, and scrolls to the rest. Its place
    /// is kept under `id` for as long as it is shown.
    pub fn scroll(&mut self, id: impl Display, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let node = self.container(Kind::Scroll(None), contents);
        self.declared.widgets.nodes[node].key = Some(id.to_string());
        self.widget(node)
    }

    /// A [scroll area](Self::scroll) of `count` rows of one height. `row` is called only with the
    /// indices near those that show, so a long list costs no more than a short one.
    #[track_caller]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the numbers of rows are whole and in range"
    )]
    pub fn list(
        &mut self,
        id: impl Display,
        count: usize,
        row_height: f32,
        mut row: impl FnMut(&mut Self, usize),
    ) -> Widget<'_> {
        let (id, mut height) = (id.to_string(), row_height.round());
        if !(1.0..=TALLEST_LIST).contains(&height) {
            self.outbox.misuse(format!(
                "the rows of list \"{id}\" are {row_height} high. Give 1 or more pixels."
            ));
            height = self.screen.y;
        }
        let most = (TALLEST_LIST / height) as usize;
        if count > most {
            self.outbox.misuse(format!(
                "list \"{id}\" has {count} rows, and shows only the {most} that fit in {TALLEST_LIST} pixels. \
                 Split it into pages."
            ));
        }
        // The list's own height is not known yet, so a whole screen of rows is declared.
        let (count, offset) =
            (count.min(most), self.scrolling.offsets.get(&id).map_or(0.0, |it| it.y));
        let top = offset.min(count as f32 * height - self.screen.y);
        let first = (top / height - SPARE_ROWS) as usize;
        let end = (((offset + self.screen.y) / height + 1.0 + SPARE_ROWS) as usize).min(count);
        let focused = self.scrolling.focused_rows.get(&id).copied();
        let rows = Rows { count, height, first, end, focused };
        let node = self.container(Kind::Scroll(Some(rows)), |view| {
            for index in rows.declared() {
                let start = view.container(Kind::Column, |view| row(view, index));
                // Rows come and go as the list scrolls, and often have the same labels.
                let interactive = view.declared.widgets.nodes[start..]
                    .iter_mut()
                    .filter(|it| it.is_interactive());
                for (nth, node) in interactive.enumerate() {
                    node.key.get_or_insert_with(|| format!("{id}/{index}/{nth}"));
                }
            }
        });
        self.declared.widgets.nodes[node].key = Some(id);
        self.widget(node)
    }
}
