//! Checks the delivery of mail and of shared updates.
//!
//! - A letter reaches only its addressee, at most once, and never after a load has undone sending
//!   it.
//! - One scene's letters reach another in the order that they were sent. Letters from `exit` and
//!   `close_with` are exempt, since they are sent when the scene stops.
//! - Once the game has been idle, a letter is read before its recipient's next update. It may be
//!   lost only with its recipient, or with a fault: its sender did not start, was removed, or went
//!   past a limit.

use std::collections::BTreeMap;

use greenroom::{SceneInfo, prelude::*};

use super::lifecycles::InstanceId;

/// A letter's index among all that were sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LetterId(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Address {
    Id(SceneId),
    Name(&'static str),
    Everyone,
    Opener,
    Shared,
}

/// The scene that a letter is for, or `None` for an update of the shared value.
type Recipient = Option<SceneId>;

pub(super) struct SentLetter {
    pub(super) from: InstanceId,
    pub(super) sender: SceneId,
    pub(super) to: Address,
    pub(super) is_from_exit: bool,
}

#[derive(Default)]
pub(super) struct MailTracker {
    /// Every letter, with the recipients that have read it.
    sent: Vec<(SentLetter, Vec<Recipient>)>,
    /// Letters before this index were sent on a timeline that a load has abandoned.
    rewound: usize,
    last_read: BTreeMap<(InstanceId, Recipient), LetterId>,
    /// Letters that must arrive, and may still be on their way.
    expected: Vec<(LetterId, Recipient)>,
    /// Letters that must be in their inboxes by now, since the game has been idle.
    due: Vec<(LetterId, Recipient)>,
    /// Letters that were due and were not read. A fault must explain each.
    lost: Vec<(LetterId, Recipient)>,
}

impl MailTracker {
    pub(super) fn send(
        &mut self,
        letter: SentLetter,
        listed: &[SceneInfo],
        must_arrive: bool,
    ) -> LetterId {
        let letter_id = LetterId(self.sent.len());
        let recipients = match letter.to {
            // A letter from `exit` may overtake the request that starts its recipient.
            Address::Id(id) if letter.is_from_exit && listed.iter().all(|it| it.id != id) => {
                Vec::new()
            }
            Address::Id(id) => vec![Some(id)],
            Address::Everyone => {
                listed.iter().filter(|it| it.id != letter.sender).map(|it| Some(it.id)).collect()
            }
            Address::Shared => vec![None],
            // The recipient depends on the requests before the letter, so none is expected.
            Address::Name(_) | Address::Opener => Vec::new(),
        };
        self.expected
            .extend(recipients.into_iter().filter(|_| must_arrive).map(|it| (letter_id, it)));
        self.sent.push((letter, Vec::new()));
        letter_id
    }

    pub(super) fn receive(
        &mut self,
        letter_id: LetterId,
        recipient: Recipient,
        name: &str,
    ) -> Result<(), String> {
        let (ref letter, ref mut recipients) = self.sent[letter_id.0];
        let wrong = |how: &str| {
            let SentLetter { sender, to, .. } = letter;
            Err(format!(
                "{letter_id:?} from {sender} to {to:?} reached \"{name}\" {recipient:?} {how}"
            ))
        };
        let is_addressee = match letter.to {
            Address::Id(id) => recipient == Some(id),
            Address::Name(meant) => name == meant,
            Address::Everyone | Address::Opener => recipient != Some(letter.sender),
            Address::Shared => true,
        };
        if !is_addressee {
            return wrong("by mistake");
        }
        if recipients.contains(&recipient)
            || letter.to != Address::Everyone && !recipients.is_empty()
        {
            return wrong("a second time");
        }
        if letter_id.0 < self.rewound {
            return wrong("after a load");
        }
        if !letter.is_from_exit && letter.to != Address::Opener {
            let last = self.last_read.insert((letter.from, recipient), letter_id);
            if let Some(later) = last.filter(|last| *last > letter_id) {
                return wrong(&format!("after {later:?}, which was sent later"));
            }
        }
        recipients.push(recipient);
        for list in [&mut self.expected, &mut self.due] {
            list.retain(|it| *it != (letter_id, recipient));
        }
        Ok(())
    }

    /// Call on a load. Letters that a save holds come back without their ids, so only the state
    /// hash checks those.
    pub(super) fn rewind(&mut self) {
        self.rewound = self.sent.len();
        (self.expected, self.due) = Default::default();
    }

    /// Call when the game is idle. No request is waiting, so every expected letter is now due.
    pub(super) fn on_idle(&mut self, listed: &[SceneInfo]) {
        self.due.append(&mut self.expected);
        self.mark_unread_as_lost(None);
        self.due.retain(|(_, recipient)| listed.iter().any(|it| Some(it.id) == *recipient));
    }

    /// Call when the recipient must have read all of its mail.
    pub(super) fn mark_unread_as_lost(&mut self, recipient: Recipient) {
        if !self.due.is_empty() {
            self.lost.extend(self.due.extract_if(.., |(_, it)| *it == recipient));
        }
    }

    pub(super) fn lost(&self) -> impl Iterator<Item = (LetterId, &SentLetter, Recipient)> {
        self.lost
            .iter()
            .map(|&(letter_id, recipient)| (letter_id, &self.sent[letter_id.0].0, recipient))
    }
}
