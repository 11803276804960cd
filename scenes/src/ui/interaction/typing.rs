//! What keys, the pointer and a gamepad do in the focused text field.

use std::ops::Range;

use greenroom_protocol::{Direction, GameRequest, Request, TextEdit};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    controls::{Controls, Operated},
    focus::Focus,
};
use crate::{
    cx::Cx,
    ui::{
        editor::{neighbour, single_line},
        handler::Operation,
        layout::FieldLayout,
    },
};

/// What a gamepad goes through, in order.
const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 .-_";

pub(super) struct Typing<'a, 'b>(pub(super) &'a mut Controls<'b>);

impl Typing<'_, '_> {
    pub(super) fn apply(self, edit: &TextEdit, cx: &Cx) -> Operated {
        let text = self.0.focused_field()?.1.text.clone();
        let editor = &mut self.0.state.editor;
        let selection = editor.selection(&text);
        editor.composing.clear();
        (editor.is_spelling, editor.offered) = (false, None);
        match *edit {
            TextEdit::Insert(ref typed) if single_line(typed).is_empty() => {}
            TextEdit::Insert(ref typed) => return self.replace(selection, typed),
            TextEdit::Compose(ref shown) => editor.composing = single_line(shown),
            TextEdit::Move { toward, by_word, selects } => {
                let to = self.destination(&text, toward, by_word, selects, cx)?;
                self.0.state.editor.move_to(&text, to, selects);
            }
            TextEdit::Delete { forward, by_word } => {
                let range = editor.to_delete(&text, forward, by_word);
                return self.replace(range, "");
            }
            TextEdit::SelectAll => {
                editor.move_to(&text, 0, false);
                editor.move_to(&text, text.len(), true);
            }
            TextEdit::Copy | TextEdit::Cut if selection.is_empty() => {}
            TextEdit::Copy | TextEdit::Cut => {
                cx.outbox.request(Request::Game(GameRequest::Copy(text[selection.clone()].into())));
                return if *edit == TextEdit::Cut { self.replace(selection, "") } else { None };
            }
            TextEdit::Paste => _ = cx.outbox.request(Request::Game(GameRequest::Paste)),
            TextEdit::Submit => return self.submit(),
        }
        None
    }

    /// Puts the caret at this x on the screen.
    pub(super) fn point_at(self, x: f32, selects: bool, cx: &Cx) {
        self.0.state.editor.composing.clear();
        if let Some(field) = self.layout(cx) {
            self.0.state.editor.move_to(&field.text.layout.text, field.offset_at(x), selects);
        }
    }

    /// A gamepad's button begins to choose letters, and the next press submits them.
    pub(super) fn toggle_spelling(self) -> Operated {
        self.0.state.editor.is_spelling ^= true;
        self.0.state.editor.offered = None;
        match self.0.focused_field()?.1.text.is_empty() {
            _ if !self.0.state.editor.is_spelling => self.submit(),
            true => self.spell(Direction::Right),
            false => None,
        }
    }

    /// Down and Up change the last letter, Right adds one, and Left takes one away.
    pub(super) fn spell(self, direction: Direction) -> Operated {
        let text = &self.0.focused_field()?.1.text;
        let (end, last) = (text.len(), neighbour(text, text.len(), false, false));
        let now = ALPHABET.iter().position(|&it| text.as_bytes()[last..] == [it]);
        // The scene may have refused the last offer, and the next must still follow it.
        let offered = self.0.state.editor.offered.filter(|it| text.is_char_boundary(it.0));
        let (changed, now) = offered.map_or((last, now), |(start, letter)| (start, Some(letter)));
        self.0.state.editor.offered = None;
        let (start, letter) = match direction {
            Direction::Left => return self.replace(last..end, ""),
            Direction::Right => (end, 0),
            Direction::Down => (changed, now.map_or(0, |it| it + 1)),
            Direction::Up => (changed, now.map_or(0, |it| it + ALPHABET.len() - 1)),
        };
        let letter = letter % ALPHABET.len();
        let is_full = start == end && self.is_full()?;
        self.0.state.editor.offered = Some((start, letter)).filter(|_| !is_full);
        self.replace(start..end, &char::from(ALPHABET[letter]).to_string())
    }

    fn is_full(&self) -> Option<bool> {
        let field = self.0.focused_field()?.1;
        Some(field.text.graphemes(true).count() >= field.max_length)
    }

    fn submit(self) -> Operated {
        let (control, field) = self.0.focused_field()?;
        if field.has_submit_handler {
            return Some((control, Operation::Submitted));
        }
        Focus(self.0).move_in_order(true);
        None
    }

    fn replace(self, range: Range<usize>, typed: &str) -> Operated {
        let (control, field) =
            self.0.focused_field().map(|(control, field)| (control, field.clone()))?;
        let new = self.0.state.editor.replace(&field.text, range, typed, field.max_length);
        // Otherwise the focus would still be free to go to a `focus_first` control that appears.
        self.0.focus(Some(control));
        Some((control, Operation::Edited(new)))
    }

    fn destination(
        &self,
        text: &str,
        toward: Direction,
        by_word: bool,
        selects: bool,
        cx: &Cx,
    ) -> Option<usize> {
        let (field, editor) = (self.layout(cx)?, &self.0.state.editor);
        let (caret, selection, rightwards) =
            (editor.caret(text), editor.selection(text), toward == Direction::Right);
        Some(match toward {
            Direction::Up => 0,
            Direction::Down => text.len(),
            _ if by_word => neighbour(text, caret, rightwards != field.text.is_right_to_left, true),
            _ if selects || selection.is_empty() => field.offset_beside(caret, rightwards),
            _ if rightwards == (field.x_of(selection.end) > field.x_of(selection.start)) => {
                selection.end
            }
            _ => selection.start,
        })
    }

    fn layout(&self, cx: &Cx) -> Option<FieldLayout> {
        let node = self.0.layout.controls[self.0.focused()?];
        self.0.layout.field(node, Some(&self.0.state.editor), cx)
    }
}
