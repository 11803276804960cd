//! The rules of mail and of shared updates.
//!
//! - A letter reaches only who it is for, at most once, and never after a load has rewound it.
//! - One scene's letters reach another in the order that they were sent. Those of `exit` and
//!   `close_with` are apart, since they go when the scene stops and not in their turn.
//! - Once the game has been at rest, a letter is read before its receiver's next update. It may be
//!   lost only with its receiver, or with a fault: its sender did not start, was removed, or went past
//!   a limit.

use std::collections::BTreeMap;

use greenroom::{SceneInfo, prelude::*};

use super::lives::Life;

/// A letter's place among all that were sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Address {
    Id(SceneId),
    Name(&'static str),
    Everyone,
    Opener,
    Shared,
}

/// None is the shared value.
type Reader = Option<SceneId>;

pub(super) struct Sent {
    pub(super) from: Life,
    pub(super) sender: SceneId,
    pub(super) to: Address,
    pub(super) is_from_exit: bool,
}

#[derive(Default)]
pub(super) struct Post {
    sent: Vec<(Sent, Vec<Reader>)>,
    /// Letters before this one belong to a timeline that a load has left.
    rewound: usize,
    last_read: BTreeMap<(Life, Reader), Stamp>,
    /// On their way, and then in their inboxes for certain.
    expected: Vec<(Stamp, Reader)>,
    due: Vec<(Stamp, Reader)>,
    lost: Vec<(Stamp, Reader)>,
}

impl Post {
    pub(super) fn send(&mut self, letter: Sent, listed: &[SceneInfo], must_arrive: bool) -> Stamp {
        let stamp = Stamp(self.sent.len());
        let readers = match letter.to {
            // It may overtake the request that starts its receiver.
            Address::Id(id) if letter.is_from_exit && listed.iter().all(|it| it.id != id) => {
                Vec::new()
            }
            Address::Id(id) => vec![Some(id)],
            Address::Everyone => {
                listed.iter().filter(|it| it.id != letter.sender).map(|it| Some(it.id)).collect()
            }
            Address::Shared => vec![None],
            // Who that is depends on the requests before it.
            Address::Name(_) | Address::Opener => Vec::new(),
        };
        self.expected.extend(readers.into_iter().filter(|_| must_arrive).map(|it| (stamp, it)));
        self.sent.push((letter, Vec::new()));
        stamp
    }

    pub(super) fn receive(
        &mut self,
        stamp: Stamp,
        reader: Reader,
        name: &str,
    ) -> Result<(), String> {
        let (ref letter, ref mut readers) = self.sent[stamp.0];
        let wrong = |how: &str| {
            let Sent { sender, to, .. } = letter;
            Err(format!("{stamp:?} from {sender} to {to:?} reached \"{name}\" {reader:?} {how}"))
        };
        let is_meant = match letter.to {
            Address::Id(id) => reader == Some(id),
            Address::Name(meant) => name == meant,
            Address::Everyone | Address::Opener => reader != Some(letter.sender),
            Address::Shared => true,
        };
        if !is_meant {
            return wrong("by mistake");
        }
        if readers.contains(&reader) || letter.to != Address::Everyone && !readers.is_empty() {
            return wrong("a second time");
        }
        if stamp.0 < self.rewound {
            return wrong("after a load");
        }
        if !letter.is_from_exit && letter.to != Address::Opener {
            let last = self.last_read.insert((letter.from, reader), stamp);
            if let Some(later) = last.filter(|last| *last > stamp) {
                return wrong(&format!("after {later:?}, which was sent later"));
            }
        }
        readers.push(reader);
        for list in [&mut self.expected, &mut self.due] {
            list.retain(|it| *it != (stamp, reader));
        }
        Ok(())
    }

    /// Letters that a save holds come back without their stamps. The hash answers for those.
    pub(super) fn rewind(&mut self) {
        self.rewound = self.sent.len();
        (self.expected, self.due) = Default::default();
    }

    /// No request is waiting any more.
    pub(super) fn rest(&mut self, listed: &[SceneInfo]) {
        self.due.append(&mut self.expected);
        self.has_read_all(None);
        self.due.retain(|(_, reader)| listed.iter().any(|it| Some(it.id) == *reader));
    }

    pub(super) fn has_read_all(&mut self, reader: Reader) {
        if !self.due.is_empty() {
            self.lost.extend(self.due.extract_if(.., |(_, it)| *it == reader));
        }
    }

    pub(super) fn lost(&self) -> impl Iterator<Item = (Stamp, &Sent, Reader)> {
        self.lost.iter().map(|&(stamp, reader)| (stamp, &self.sent[stamp.0].0, reader))
    }
}
