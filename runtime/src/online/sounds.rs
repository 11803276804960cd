//! A match's sounds. Each plays once, however often its frame does, and fades if a rollback undoes
//! its cause.

use std::collections::{BTreeMap, VecDeque};

use greenroom_protocol::{
    ids,
    sound::{self, SoundId, SoundRequest, Source, TiedSounds, Voice, VoiceChange},
};

/// A correction often moves a sound's cause by a few frames. Within this many it is the same sound.
const SAME_SOUND_FRAMES: u32 = 4;
const UNDONE_FADE_SECONDS: f32 = 0.08;
const MOST_REMEMBERED: usize = 1_024;

#[derive(Default)]
pub(super) struct MatchSounds {
    /// The sounds that play once, in the order that they were started.
    started: VecDeque<Started>,
    count: u64,
    /// The loops that the mixer has. They are state, so they are set by comparing it.
    loops: BTreeMap<SoundId, Voice>,
    /// The fade of each loop that has been started or stopped since the mixer was last told.
    fades: BTreeMap<SoundId, f32>,
    tied: BTreeMap<greenroom_protocol::SceneId, Box<TiedSounds>>,
    requests: Vec<SoundRequest>,
}

struct Started {
    frame: u32,
    source: Source,
    /// The game's id for it, which a rollback may give to another sound.
    id: SoundId,
    in_mixer: SoundId,
    is_undone: bool,
}

impl MatchSounds {
    /// Call it before this frame, and those after it, are played again with other input.
    pub(super) fn undo_from(&mut self, frame: u32) {
        let later = self.started.iter_mut().filter(|it| it.frame >= frame);
        later.for_each(|it| it.is_undone = true);
    }

    pub(super) fn add(&mut self, frame: u32, request: SoundRequest) {
        match request {
            SoundRequest::Play(id, voice, fade) if voice.looping => _ = self.fades.insert(id, fade),
            SoundRequest::Play(id, voice, fade) => self.play(frame, id, voice, fade),
            SoundRequest::Stop(only, fade) => {
                self.fades.extend(only.map(|id| (id, fade)));
                let stopped = self.live().filter(|it| only.is_none_or(|id| it.id == id));
                let stops =
                    Vec::from_iter(stopped.map(|it| SoundRequest::Stop(Some(it.in_mixer), fade)));
                self.requests.extend(stops);
            }
            SoundRequest::Change(id, change) => {
                self.requests.extend(self.in_mixer(id).map(|id| SoundRequest::Change(id, change)))
            }
            SoundRequest::Follow(tied) => _ = self.tied.insert(tied.scene, tied),
            // The mixer stops a scene's sounds when the scene has gone, and has the volumes from the
            // game outside.
            _ => {}
        }
    }

    /// What the mixer has to do, now that the match is at `frame` and has these loops.
    pub(super) fn take_requests(
        &mut self,
        frame: u32,
        loops: &BTreeMap<SoundId, Voice>,
    ) -> Vec<SoundRequest> {
        self.started.retain(|it| {
            let is_lost = it.is_undone && it.frame + SAME_SOUND_FRAMES <= frame;
            self.requests.extend(
                is_lost.then_some(SoundRequest::Stop(Some(it.in_mixer), UNDONE_FADE_SECONDS)),
            );
            !is_lost
        });
        if self.loops != *loops {
            self.set_loops(loops);
        }
        self.fades.clear();
        for mut tied in std::mem::take(&mut self.tied).into_values() {
            tied.places.iter_mut().for_each(|(id, _)| *id = self.in_mixer(*id).unwrap_or(*id));
            self.requests.push(SoundRequest::Follow(tied));
        }
        std::mem::take(&mut self.requests)
    }

    fn play(&mut self, frame: u32, id: SoundId, voice: Voice, fade: f32) {
        let undone = self.started.iter_mut().filter(|it| it.is_undone && it.source == voice.source);
        let near = undone.filter(|it| it.frame.abs_diff(frame) <= SAME_SOUND_FRAMES);
        if let Some(same) = near.min_by_key(|it| it.frame.abs_diff(frame)) {
            (same.frame, same.id, same.is_undone) = (frame, id, false);
            return;
        }
        self.count += 1;
        let (in_mixer, source) = (sound::id(ids::ROOT, self.count), voice.source.clone());
        if self.started.len() == MOST_REMEMBERED {
            self.started.pop_front();
        }
        self.started.push_back(Started { frame, source, id, in_mixer, is_undone: false });
        self.requests.push(SoundRequest::Play(in_mixer, voice, fade));
    }

    fn set_loops(&mut self, loops: &BTreeMap<SoundId, Voice>) {
        let old = std::mem::replace(&mut self.loops, loops.clone());
        let fade = |id| self.fades.get(&id).copied();
        for &id in old.keys().filter(|id| !loops.contains_key(id)) {
            self.requests
                .push(SoundRequest::Stop(Some(id), fade(id).unwrap_or(UNDONE_FADE_SECONDS)));
        }
        for (&id, voice) in loops.iter().filter(|(id, voice)| old.get(id) != Some(voice)) {
            let Voice { volume, pan, paused, .. } = *voice;
            if old.get(&id).is_some_and(|it| Voice { volume, pan, paused, ..it.clone() } == *voice)
            {
                let changes = [
                    VoiceChange::Volume(volume),
                    VoiceChange::Pan(pan),
                    VoiceChange::Paused(paused),
                ];
                self.requests.extend(changes.map(|change| SoundRequest::Change(id, change)));
            } else {
                let fade = fade(id).unwrap_or(0.0);
                self.requests.extend([
                    SoundRequest::Stop(Some(id), fade),
                    SoundRequest::Play(id, voice.clone(), fade),
                ]);
            }
        }
    }

    fn live(&self) -> impl DoubleEndedIterator<Item = &Started> {
        self.started.iter().filter(|it| !it.is_undone)
    }

    fn in_mixer(&self, id: SoundId) -> Option<SoundId> {
        self.live().rfind(|it| it.id == id).map(|it| it.in_mixer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beep(nth: u64, hz: f32) -> SoundRequest {
        let voice = serde_json::json!({"source": {"beep": {"hz": hz, "seconds": 1}}, "volume": 1, "pitch": 1, "looping": false});
        SoundRequest::Play(
            sound::id(ids::child(ids::ROOT, 0), nth),
            serde_json::from_value(voice).unwrap(),
            0.0,
        )
    }

    fn plays_and_stops(sounds: &mut MatchSounds, frame: u32) -> (Vec<SoundId>, Vec<SoundId>) {
        let (mut plays, mut stops) = (Vec::new(), Vec::new());
        for request in sounds.take_requests(frame, &BTreeMap::new()) {
            match request {
                SoundRequest::Play(id, ..) => plays.push(id),
                SoundRequest::Stop(id, _) => stops.extend(id),
                other => panic!("{other:?}"),
            }
        }
        (plays, stops)
    }

    #[test]
    fn a_sound_that_moves_a_little_plays_once_and_one_that_is_undone_fades() {
        let mut sounds = MatchSounds::default();
        sounds.add(10, beep(1, 220.0));
        sounds.add(11, beep(2, 440.0));
        let (first, _) = plays_and_stops(&mut sounds, 11);

        sounds.undo_from(9);
        sounds.add(13, beep(1, 440.0));
        sounds.add(13, beep(2, 880.0));
        let (plays, stops) = plays_and_stops(&mut sounds, 20);
        assert_eq!((first.len(), plays.len(), stops), (2, 1, vec![first[0]]));
        assert!(!first.contains(&plays[0]), "stopping an old sound must not stop a new one");
    }
}
