//! The caret and the selection of a text field, and what editing does to its text.

use std::ops::Range;

use greenroom_protocol::LONGEST_TYPED_TEXT;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::looks::sets_direction;

pub(super) const DEFAULT_MAX_LENGTH: usize = 256;

/// The scene holds the text, and may change or refuse an edit. So positions count the bytes that
/// follow them: a caret then stays in place when its edit is refused, and one at the end stays there.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Editor {
    caret: usize,
    /// The other end of the selection.
    anchor: usize,
    /// What an input method shows at the caret.
    pub(super) composing: String,
    /// How many pixels of a long text are hidden on the left.
    pub(super) scroll: f32,
    /// Whether a gamepad's directions choose letters, and do not move the focus.
    pub(super) is_spelling: bool,
    /// Where in the text the gamepad last put a letter, and that letter's index in the alphabet.
    pub(super) offered: Option<(usize, usize)>,
}

impl Editor {
    pub(super) fn is_at_rest(&self) -> bool {
        *self == Self::default()
    }

    /// The caret's offset from the start of the text.
    pub(super) fn caret(&self, text: &str) -> usize {
        offset_of(self.caret, text)
    }

    pub(super) fn selection(&self, text: &str) -> Range<usize> {
        let [caret, anchor] = [self.caret, self.anchor].map(|it| offset_of(it, text));
        caret.min(anchor)..caret.max(anchor)
    }

    pub(super) fn move_to(&mut self, text: &str, offset: usize, selects: bool) {
        self.caret = text.len() - offset;
        if !selects {
            self.anchor = self.caret;
        }
    }

    /// The selection, or else the character or the word beside the caret.
    pub(super) fn to_delete(&self, text: &str, forward: bool, by_word: bool) -> Range<usize> {
        let selection = self.selection(text);
        if !selection.is_empty() {
            return selection;
        }
        let other = neighbour(text, selection.start, forward, by_word);
        selection.start.min(other)..selection.start.max(other)
    }

    /// The text with `range` replaced by as much of `typed` as fits. The caret goes after that.
    pub(super) fn replace(
        &mut self,
        text: &str,
        range: Range<usize>,
        typed: &str,
        max_length: usize,
    ) -> String {
        self.move_to(text, range.end, false);
        let (before, after) = (&text[..range.start], &text[range.end..]);
        // An accent joins the letter before it, so the two parts are counted together.
        let joined = format!("{before}{}", single_line(typed));
        let room = max_length.saturating_sub(after.graphemes(true).count());
        let ends = joined.grapheme_indices(true).take(room).map(|(offset, it)| offset + it.len());
        let end = ends.take_while(|end| end + after.len() <= LONGEST_TYPED_TEXT).last();
        format!("{}{after}", &joined[..end.unwrap_or(0).max(before.len())])
    }
}

/// Joins lines with spaces, and leaves out control characters.
pub(super) fn single_line(text: &str) -> String {
    let lines = text.split(['\n', '\r', '\t', '\u{85}', '\u{2028}', '\u{2029}']);
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    lines.join(" ").replace(|it: char| it.is_control() || sets_direction(it), "")
}

/// The offset one character or one word from this one, in reading order.
pub(super) fn neighbour(text: &str, offset: usize, forward: bool, by_word: bool) -> usize {
    let units: Box<dyn DoubleEndedIterator<Item = (usize, &str)>> = match by_word {
        true => Box::new(text.unicode_word_indices()),
        false => Box::new(text.grapheme_indices(true)),
    };
    match forward {
        true => units
            .map(|(start, it)| start + it.len())
            .find(|&end| end > offset)
            .unwrap_or(text.len()),
        false => units.map(|(start, _)| start).rfind(|&start| start < offset).unwrap_or(0),
    }
}

/// Turns a number of following bytes into an offset, which is always between two characters.
fn offset_of(following: usize, text: &str) -> usize {
    let wanted = text.len().saturating_sub(following);
    let starts = text.grapheme_indices(true).map(|(start, _)| start);
    if following == 0 {
        wanted
    } else {
        starts.take_while(|&start| start <= wanted).last().unwrap_or(0)
    }
}
