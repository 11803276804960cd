//! The latest letters between scenes, for the inspector.

use std::collections::VecDeque;

use greenroom_protocol::{AnyEvent, Request, SceneRequest, value::short_name};
use greenroom_scenes::{api::AnyScene, catch_panic};

use crate::{executor::SceneRef, text, timeline::Timeline};

const MOST_LETTERS: usize = 4_096;
/// Each letter is turned into text as it is sent, which a flood must not make slow.
const MOST_IN_A_FRAME: usize = 64;
const MOST_CHARACTERS: usize = 240;

#[derive(Default)]
pub(crate) struct MailLog(VecDeque<Letter>);

#[derive(Clone)]
pub(crate) struct Letter {
    /// The frame in which it was sent. It arrives in the next.
    pub(crate) frame: u64,
    pub(crate) from: &'static str,
    pub(crate) to: &'static str,
    /// Its type and its fields.
    pub(crate) text: String,
    /// How many more letters its frame had, which are not kept.
    pub(crate) left_out: usize,
}

impl MailLog {
    /// Oldest first.
    pub(crate) fn letters(&self) -> impl DoubleEndedIterator<Item = &Letter> {
        self.0.iter()
    }

    pub(super) fn add(
        &mut self,
        frame: u64,
        sender: SceneRef,
        request: &Request<AnyScene>,
        timeline: &Timeline,
    ) {
        let (Some(letter), stack) = (request.letter(), timeline.stack()) else { return };
        if self.0.iter().nth_back(MOST_IN_A_FRAME - 1).is_some_and(|it| it.frame == frame) {
            return self.0.back_mut().into_iter().for_each(|last| last.left_out += 1);
        }
        let index = match request {
            Request::Scene(target, SceneRequest::Mail(_), _) => Some(stack.find(target)),
            Request::Edit(..) => Some(stack.index_of(sender.opener)),
            _ => None,
        };
        let to =
            index.map_or("all", |index| index.map_or("a scene to come", |it| stack[it].name()));
        if self.0.len() == MOST_LETTERS {
            self.0.pop_front();
        }
        self.0.push_back(Letter {
            frame,
            from: sender.name,
            to,
            text: describe(letter),
            left_out: 0,
        });
    }
}

fn describe(letter: &AnyEvent) -> String {
    let fields = catch_panic("its type", || letter.to_json()).ok().and_then(Result::ok);
    let fields = fields.filter(|it| !it.is_null()).map(|it| text::json_start(&it, MOST_CHARACTERS));
    format!("{} {}", short_name(&letter.name()), fields.unwrap_or_default()).trim_end().into()
}
