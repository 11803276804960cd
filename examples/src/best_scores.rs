use greenroom::prelude::*;

/// The player's best score in a game. It is keyed data, so it outlasts the program, and loading a
/// save does not change it. An online match has none.
pub(crate) fn best_score(cx: &Cx, game: &str) -> Option<u32> {
    (!cx.online.is_in_match()).then(|| cx.saves.data(&format!("best {game}")))?
}

pub(crate) fn best_score_label(cx: &Cx, game: &str) -> String {
    best_score(cx, game).map(|best| format!("Best {best}")).unwrap_or_default()
}

/// Stores the score if it is the best. It writes even when it is not, so that the scene's state
/// does not depend on what the player scored before.
pub(crate) fn record_score(cx: &mut Cx, game: &str, score: u32) {
    if cx.online.is_in_match() {
        return;
    }
    let best = best_score(cx, game).unwrap_or(0).max(score);
    cx.saves.set_data(&format!("best {game}"), &best);
}
