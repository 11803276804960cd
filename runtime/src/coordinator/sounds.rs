//! Keeping the part of sound that is game state, and cueing the driver's mixer.

use std::sync::Arc;

use greenroom_protocol::{
    FaultKind, fault,
    sound::MUSIC,
    sound::{SoundId, SoundRequest, Soundscape, Voice},
};

use super::{Coordinator, Job, entry::Sender};

impl Coordinator {
    pub(super) fn apply_to_sound(&mut self, sender: Sender, request: SoundRequest) {
        let playing = self.facts.sound.clone();
        match &request {
            SoundRequest::Play(id, voice, fade) => {
                return self.start_sound(sender, *id, voice, *fade);
            }
            SoundRequest::Stop(Some(id), _) | SoundRequest::SetVolume(id, _)
                if !playing.loops.contains_key(id) => {}
            SoundRequest::Stop(only, _) => self.edit_soundscape(|it| {
                it.loops.retain(|id, _| only.is_some_and(|only| only != *id));
            }),
            SoundRequest::SetVolume(id, volume) => self.edit_soundscape(|it| {
                it.loops.entry(*id).and_modify(|voice| voice.volume = *volume);
            }),
            SoundRequest::SetMasterVolume(to) => self.edit_soundscape(|it| it.master_volume = *to),
            SoundRequest::SetMusicVolume(to) => self.edit_soundscape(|it| it.music_volume = *to),
            SoundRequest::SetMuteOnBlur(on) => self.edit_soundscape(|it| it.mute_on_blur = *on),
        }
        self.jobs.push(Job::Sound(request));
    }

    /// After a load: the abandoned timeline falls silent, and the save's loops start again.
    pub(super) fn restart_sounds(&mut self) {
        self.jobs.push(Job::Sound(SoundRequest::Stop(None, 0.0)));
        let loops = self.facts.sound.loops.clone().into_iter();
        self.jobs.extend(loops.map(|(id, voice)| Job::Sound(SoundRequest::Play(id, voice, 0.0))));
    }

    fn start_sound(&mut self, sender: Sender, id: SoundId, voice: &Voice, fade: f32) {
        let playing = &self.facts.sound;
        if id == MUSIC {
            if playing.loops.get(&id).is_some_and(|track| track.source == voice.source) {
                return;
            }
            self.jobs.push(Job::Sound(SoundRequest::Stop(Some(id), fade)));
        } else if voice.looping && playing.looping_effects() >= Soundscape::MOST_LOOPS {
            let message = format!(
                "{} sounds are looping, which is the limit, so another was dropped. Loops outlive \
                 their scene: stop each with `cx.audio.stop`.",
                Soundscape::MOST_LOOPS
            );
            return self.report(sender, fault::new(FaultKind::Limit, message, None));
        }
        if voice.looping {
            self.edit_soundscape(|it| drop(it.loops.insert(id, voice.clone())));
        }
        self.load_assets(voice.asset().as_slice());
        self.jobs.push(Job::Sound(SoundRequest::Play(id, voice.clone(), fade)));
    }

    fn edit_soundscape(&mut self, edit: impl FnOnce(&mut Soundscape)) {
        let mut soundscape = Soundscape::clone(&self.facts.sound);
        edit(&mut soundscape);
        self.set_fact(|facts| &mut facts.sound, Arc::new(soundscape));
    }
}
