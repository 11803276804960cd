//! Checking, all through a match, that the machines have the same files and the same state.

use std::collections::{BTreeMap, VecDeque};

use xxhash_rust::xxh3::xxh3_64;

use super::packet::{FileDigest, Status};
use crate::{assets::Sources, format::Check};

/// Together these keep a status within one datagram of any network.
const CHECKS_PER_STATUS: usize = 56;
const FILES_PER_STATUS: usize = 24;
const MOST_CHECKS_KEPT: usize = 2_048;

/// This machine's state hashes and file digests, and the first difference from another's.
#[derive(Default)]
pub(super) struct Agreement {
    confirmed: u32,
    checks: VecDeque<Check>,
    files: Vec<FileDigest>,
    /// Each file's path and contents, by the digest of its path.
    by_path: BTreeMap<u64, (String, u32)>,
    files_read: usize,
    /// The first frame whose hash differs on another machine.
    pub(super) desync: Option<u32>,
    differing_file: Option<u64>,
}

/// How far this machine and one other have come with each other's lists.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) their_confirmed: u32,
    pub(super) checks_compared: u32,
    pub(super) checks_delivered: u32,
    files_compared: u32,
    files_delivered: u32,
    /// None until their first status.
    their_file_count: Option<u32>,
}

impl Progress {
    pub(super) fn has_been_heard(&self) -> bool {
        self.their_file_count.is_some()
    }
}

impl Agreement {
    pub(super) fn add_checks(&mut self, confirmed: u32, checks: &[Check]) {
        self.confirmed = confirmed;
        self.checks.extend(checks);
        self.checks.drain(..self.checks.len().saturating_sub(MOST_CHECKS_KEPT));
    }

    /// Adds the files that the game has read since the last call. Of one that was read twice, the
    /// later version counts.
    pub(super) fn add_files(&mut self, sources: &Sources) {
        let read = sources.digests_from(self.files_read);
        self.files_read += read.len();
        for (name, contents) in read.into_iter().rev() {
            let path = xxh3_64(name.as_bytes());
            self.by_path.entry(path).or_insert_with(|| {
                self.files.push(FileDigest { path, contents });
                (name, contents)
            });
        }
    }

    pub(super) fn confirmed(&self) -> u32 {
        self.confirmed
    }

    pub(super) fn differing_file(&self) -> Option<&str> {
        Some(&self.by_path.get(&self.differing_file?)?.0)
    }

    /// Whether the two machines have compared all the files that either has read.
    pub(super) fn has_compared_files(&self, progress: &Progress) -> bool {
        progress.their_file_count.is_some_and(|count| progress.files_compared >= count)
            && progress.files_delivered as usize >= self.files.len()
    }

    pub(super) fn status_for(&self, progress: &Progress) -> Status {
        let unseen = self.checks.partition_point(|it| it.frame <= progress.checks_delivered);
        let files = self.files.iter().skip(progress.files_delivered as usize);
        Status {
            confirmed: self.confirmed,
            checks: self.checks.range(unseen..).take(CHECKS_PER_STATUS).copied().collect(),
            checks_seen: progress.checks_compared,
            files: files.take(FILES_PER_STATUS).copied().collect(),
            first_file: progress.files_delivered,
            file_count: self.files.len().try_into().unwrap_or(u32::MAX),
            files_seen: progress.files_compared,
            differing_file: self.differing_file,
            is_leaving: false,
        }
    }

    /// A difference counts only if it `is_from_player`, since a spectator must not end the match.
    pub(super) fn receive(
        &mut self,
        status: &Status,
        progress: &mut Progress,
        is_from_player: bool,
    ) {
        // Their frames count only as far as their checks are compared, so that no match ends unchecked.
        let uncompared = status.checks.iter().find(|it| it.frame > self.confirmed);
        let cut_at = status.checks.get(CHECKS_PER_STATUS - 1).map(|it| it.frame);
        let covered = uncompared.map(|it| it.frame - 1).or(cut_at).unwrap_or(status.confirmed);
        progress.their_confirmed = progress.their_confirmed.max(covered);
        progress.checks_delivered = progress.checks_delivered.max(status.checks_seen);
        progress.files_delivered = progress.files_delivered.max(status.files_seen);
        progress.their_file_count = progress.their_file_count.max(Some(status.file_count));

        // A check that cannot be compared yet will be sent again.
        for theirs in status.checks.iter().take_while(|it| it.frame <= self.confirmed) {
            let own = self.checks.binary_search_by_key(&theirs.frame, |it| it.frame);
            if is_from_player && own.is_ok_and(|index| self.checks[index] != *theirs) {
                self.desync =
                    Some(self.desync.map_or(theirs.frame, |known| known.min(theirs.frame)));
            }
            progress.checks_compared = progress.checks_compared.max(theirs.frame);
        }
        // Whichever machine reads a file last tells the other, which has read it by then.
        let differs =
            |it: &&FileDigest| self.by_path.get(&it.path).is_some_and(|own| own.1 != it.contents);
        let found = status.files.iter().find(differs).map(|it| it.path).or(status.differing_file);
        self.differing_file = self.differing_file.or(found.filter(|_| is_from_player));
        let end = status.first_file.saturating_add(status.files.len().try_into().unwrap_or(0));
        progress.files_compared = progress.files_compared.max(end);
    }
}
