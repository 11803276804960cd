//! The rules for the part of sound that is game state: the volumes, and the sounds that loop.

use greenroom_protocol::{
    Fault, FaultKind, fault,
    sound::{MUSIC, SoundId, SoundRequest, SoundState, Voice},
};

/// What a request to play a sound amounts to.
pub(super) enum Start {
    Effect,
    ReplacesMusic,
    /// The request is for the music that is already playing, which goes on undisturbed.
    AlreadyPlaying,
}

pub(super) fn check_start(
    now: &SoundState,
    id: SoundId,
    voice: &Voice,
) -> Result<Start, Box<Fault>> {
    if id == MUSIC {
        // A track that is tied to another scene would stop with that one, so it starts again.
        let is_playing = now.loops.get(&id).is_some_and(|it| {
            (&it.source, it.scene, it.entity) == (&voice.source, voice.scene, voice.entity)
        });
        return Ok(if is_playing { Start::AlreadyPlaying } else { Start::ReplacesMusic });
    }
    if voice.looping && now.looping_effects() >= SoundState::MAX_LOOPS {
        let message = format!(
            "{} sounds are looping, which is the limit, so another was dropped. Loops outlive \
             their scene: stop each with `cx.audio.stop`, or start it with `tied`.",
            SoundState::MAX_LOOPS
        );
        return Err(Box::new(fault::new(FaultKind::Limit, message, None)));
    }
    Ok(Start::Effect)
}

/// Returns the state after the request, or None if the request is about a sound that plays only
/// once, which is not game state.
pub(super) fn after(now: &SoundState, request: &SoundRequest) -> Option<SoundState> {
    let is_state = match request {
        SoundRequest::Play(_, voice, _) => voice.looping,
        SoundRequest::Stop(Some(id), _) | SoundRequest::Change(id, _) => now.loops.contains_key(id),
        _ => true,
    };
    let mut next = is_state.then(|| now.clone())?;
    match *request {
        SoundRequest::Play(id, ref voice, _) => drop(next.loops.insert(id, voice.clone())),
        SoundRequest::Stop(Some(id), _) => drop(next.loops.remove(&id)),
        SoundRequest::Stop(None, _) => next.loops.clear(),
        SoundRequest::StopTied(scene) => next.loops.retain(|_, voice| voice.scene != Some(scene)),
        SoundRequest::Change(id, change) => next.loops.get_mut(&id)?.change(change),
        SoundRequest::Follow(_) => return None,
        SoundRequest::SetMasterVolume(volume) => next.master_volume = volume,
        SoundRequest::SetMusicVolume(volume) => next.music_volume = volume,
        SoundRequest::SetMuteOnBlur(mutes) => next.mute_on_blur = mutes,
    }
    Some(next)
}
